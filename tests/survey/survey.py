"""Runs each package's probe on every machine and under a sweep, and then its scenarios.

It fails on a finding that verdicts.yaml does not know, and on a probe that reaches for a host.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from triage import KNOWN, PACKAGES, VERDICTS, Finding, judge, kind, symptom

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
NO_TELEMETRY = {
    "BENTOML_DO_NOT_TRACK": "true",
    "CLEARML_OFFLINE_MODE": "1",
    "COMET_DISABLE_AUTO_LOGGING": "1",
    "COMET_ERROR_TRACKING_ENABLE": "false",
    "DO_NOT_TRACK": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_OFFLINE": "1",
    "MLFLOW_DISABLE_TELEMETRY": "true",
    "ORT_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
    "VLLM_NO_USAGE_STATS": "1",
    "YOLO_AUTOINSTALL": "false",
    "YOLO_OFFLINE": "true",
}
MIG = "a100:mig=3g.40gb"
PAIR = "h100:count=2"
SWEPT = {"nvidia": "h100", "amd": "mi300x"}
FINISHED = "finished"


def uuid_of_last_device(gpu: str) -> str:
    listing = subprocess.check_output(["gpufault", "run", "--gpu", gpu, "--", "nvidia-smi", "-L"])
    return re.findall(r"UUID: ([\w-]+)", listing.decode())[-1]


def matrices(gpus: str) -> Iterator[tuple[str, str, str | None]]:
    """Each matrix's name, flags and CUDA_VISIBLE_DEVICES. All but the first add what it lacks."""
    yield "faults", f"--gpu {gpus} --fault all", None
    yield "mixed", f"--gpu {MIG},t4+h100,rtx-4090+raphael,mi300x:count=2:partition=cpx", None
    yield "one-lost", f"--gpu {PAIR} --fault gpu-lost:device=0,gpu-lost:device=1", None
    yield "platforms", "--gpu rtx-4090,rx-7900-xtx --platform container,wsl2", None
    yield "drivers", "--gpu a100 --driver 535,570,610", None
    yield "hidden", f"--gpu {PAIR}", "-1"
    yield "uuid", f"--gpu {PAIR} --platform native,wsl2", uuid_of_last_device(PAIR)
    yield "mig-uuid", f"--gpu {MIG}", uuid_of_last_device(MIG)


def hosts_reached(probe: list[str], log: Path) -> list[str]:
    """strace refuses each connection, so that a probe which tries one still reaches nothing."""
    strace = ["strace", "-fqq", "--seccomp-bpf", "-o", str(log), "-e", "inject=connect:error=EPERM"]
    strace += ["-e", "trace=connect,sendto,sendmsg,sendmmsg,execve"]
    reached = []
    for gpu in ("h100+mi300x", "none"):
        command = [*strace, "gpufault", "run", "--gpu", gpu, "--", *probe]
        done = subprocess.run(command, capture_output=True, text=True, timeout=600)
        calls = log.read_text(errors="replace") if log.exists() else ""
        if f'execve("{probe[0]}"' not in calls:
            sys.exit(f"survey: strace did not see {probe[0]} start: {done.stderr}")
        reached += re.findall(r".*sa_family=AF_INET.*", calls)
    return reached


def without_network() -> list[str]:
    """The words that run a command in a namespace with no network, where the system allows one."""
    words = ["unshare", "--map-current-user", "--net"]
    if subprocess.run([*words, "true"], capture_output=True).returncode == 0:
        return words
    print("survey: unshare is refused here, so only strace's check keeps probes off the network")
    return []


class Survey:
    """Of one package."""

    def __init__(self, name: str, options: argparse.Namespace):
        self.name, self.options, self.package = name, options, PACKAGES[name]
        self.vendors = self.package.get("vendors", ["nvidia"])
        self.lock = HERE / f"envs/survey-{self.package['env']}.txt"
        self.out = options.out / name
        python = options.cache / "envs" / self.lock.stem / "bin/python"
        self.probe = [str(python), str(HERE / f"probes/ask_{name.replace('-', '_')}.py")]

    def gpufault(self, report: str, words: list[str], **variables: str) -> None:
        command = [*self.options.isolation, "gpufault", words[0], "--timeout", "300"]
        command += ["--report", str(self.out / report), "--jobs", self.options.jobs, *words[1:]]
        with open(self.out / f"{report}.txt", "w") as log:
            done = subprocess.run(command, env=os.environ | variables, stdout=log, stderr=log)
        if done.returncode not in (0, 1) or not (self.out / report / "results.json").exists():
            sys.exit(f"survey: gpufault {words[0]} did not finish: see {log.name}")

    def run(self) -> None:
        shutil.rmtree(self.out, ignore_errors=True)
        self.out.mkdir(parents=True)
        if reached := hosts_reached(self.probe, self.out / "strace.txt"):
            sys.exit(f"survey: the probe of {self.name} reaches for a host: {reached[0]}")

        for report, flags, visible in matrices(self.options.gpus):
            variables = {"CUDA_VISIBLE_DEVICES": visible} if visible else {}
            self.gpufault(report, ["matrix", *flags.split(), "--", *self.probe], **variables)
        for vendor in self.package.get("swept", self.vendors):
            flags = f"--gpu {SWEPT[vendor]} --per-site 1"
            self.gpufault(f"sweep-{vendor}", ["sweep", *flags.split(), "--", *self.probe])
        if files := sorted(ROOT.glob(f"scenarios/survey/{self.name}-*.yaml")):
            self.gpufault("scenarios", ["test", "--no-skip", *map(str, files)])
        (self.out / FINISHED).touch()

    def triage(self) -> tuple[Counter[str], dict[Finding, list[str]]]:
        """How many cases each kind of report has, and the cases of each finding."""
        if not (self.out / FINISHED).exists():
            sys.exit(f"survey: {self.out} holds no finished survey")
        counts: Counter[str] = Counter()
        findings: dict[Finding, list[str]] = {}
        for results in sorted(self.out.glob("*/results.json")):
            report = results.parent.name
            for case in json.loads(results.read_text())["cases"]:
                counts[kind(report)] += 1
                if what := symptom(report, case, self.vendors):
                    where = f"{report}: {case['name']}"
                    finding = judge(KNOWN.get(self.name, []) + KNOWN["*"], where, what)
                    findings.setdefault(finding, []).append(where)
        return counts, findings

    def version(self) -> str:
        pins = dict(line.split("==") for line in self.lock.read_text().split())
        return str(pins[self.package.get("wheel", self.name)])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--gpus", default="all,edge")
    parser.add_argument("--jobs", default=str(len(os.sched_getaffinity(0))))
    parser.add_argument("--triage-only", action="store_true", help="judge the last run's reports")
    parser.add_argument("packages", nargs="*", default=list(PACKAGES))
    options = parser.parse_args()
    if unknown := set(options.packages) - PACKAGES.keys():
        parser.error(f"no probe for {', '.join(sorted(unknown))}; there are {', '.join(PACKAGES)}")
    options.cache, options.out = options.cache.resolve(), options.out.resolve()
    return options


def run_all(surveys: list[Survey], options: argparse.Namespace) -> None:
    locks = sorted({survey.lock for survey in surveys})
    install = ["env", f"CACHE={options.cache}", ROOT / "scripts/make-env.sh", *locks]
    subprocess.run(install, check=True)

    # The packages' settings and caches stay apart from the user's own.
    home = options.out / "home"
    home.mkdir(parents=True, exist_ok=True)
    os.chdir(home)
    for name in [name for name in os.environ if re.search(r"^XDG_|_VISIBLE_DEVICES$", name)]:
        del os.environ[name]
    os.environ.update(NO_TELEMETRY, HOME=str(home), ENVS=str(options.cache / "envs"))
    options.isolation = without_network()
    for survey in surveys:
        start = time.monotonic()
        survey.run()
        print(f"Surveyed {survey.name} in {time.monotonic() - start:.0f} s", flush=True)


def main() -> int:
    options = parse_options()
    surveys = [Survey(name, options) for name in options.packages]
    if not options.triage_only:
        run_all(surveys, options)

    table: list[list[object]] = [["package", "version", "matrix", "sweep", *VERDICTS, "new"]]
    for survey in surveys:
        counts, findings = survey.triage()
        for finding, places in findings.items():
            if finding.verdict == "new":
                print(f"NEW in {survey.name}: {finding.what}")
                print(f"  in {len(places)} cases, such as {places[0]}")
        verdicts = Counter(finding.verdict for finding in findings)
        table.append([survey.name, survey.version(), counts["matrix"], counts["sweep"]])
        table[-1] += [verdicts[verdict] for verdict in (*VERDICTS, "new")]
    for name, version, *numbers in table:
        print(f"{name:<17}{version!s:<11.10}" + "".join(f"{number:>9}" for number in numbers))
    print(f"Reports: {options.out}")
    return int(any(row[-1] for row in table[1:]))


if __name__ == "__main__":
    sys.exit(main())
