"""`explain` names the cause of each incident whose machine can be set against a working one.

The failing case of each scenario becomes a program, and its machine the flags.
"""

import re

import pytest
import yaml
from support import CACHE, ROOT, gpufault

INCIDENTS = ROOT / "scenarios/incidents"
MACHINE_KEYS = ("gpu", "driver", "cudart", "hip", "platform", "arch", "fault")
ANY = object()
UNKNOWN_HANDLE = "nvmlDeviceGetHandleByIndex:error=NVML_ERROR_UNKNOWN:device=3"
LARGER_SECOND = "rx-7900-xtx:memory=16304MiB+raphael:memory=24560MiB"

# The scenario, the row of its matrix that fails, --versus, the cause, and values to change in that
# row. A `want` of ANY is for a right answer that differs between the two machines.
CAUSES = [
    ("bitsandbytes-hopper-int8", 0, "a100", "cc=9.0", {}),
    ("bitsandbytes-last-gpu", 0, "rtx-3090:count=2", "--gpu rtx-3090+rtx-3090:cc=6.1", {}),
    ("cupy-dropped-architecture", 0, "t4", "cc=6.1", {}),
    ("cupy-is-available", 0, "t4", "--fault no-driver", {"want": ANY}),
    ("cupy-old-nvrtc", 0, "h100", "cc=12.0", {}),
    ("flashinfer-sm75", 0, "h100", "cc=12.0", {}),
    ("jax-rocm-generic-targets", 0, "mi300x", "gfx=gfx908", {}),
    ("jax-system-not-ready", 0, "a100:count=2", "--fault system-not-ready", {}),
    # These two tell the modules apart, and so decide the model in the device tree.
    ("jetson-gpio-model", 0, "orin-nx", "memory=7993061376:clockRate=1020000", {"want": ANY}),
    ("jetson-gpio-model", 1, "orin-nano", "cc=11.0", {"want": ANY}),
    ("nccl-duplicate-gpu", 0, "rtx-3090:count=4", "--gpu rtx-3090:count=2", {}),
    ("nccl-hidden-lost-gpu", 0, "h100:count=8", "--fault gpu-lost:device=1", {}),
    ("nvitop-lost-gpu", 0, "rtx-3090:count=4", f"--fault {UNKNOWN_HANDLE}", {}),
    ("onnxruntime-pascal", 0, "t4", "cc=6.1", {}),
    ("pynvml-old-driver", 0, "v100", "--driver 430.64", {}),
    ("ramalama-two-radeons", 0, "rx-7900-xtx+raphael", f"--gpu {LARGER_SECOND}", {"chosen": "0"}),
    ("ray-proc-gpus", 0, "rtx-3090", "--platform wsl2", {}),
    ("ray-proc-gpus", 1, "p100", "count=8", {}),
    ("tilelang-device-0", 0, "rtx-3090:count=4", "--gpu rtx-3090:cc=12.0+rtx-3090:count=3", {}),
    ("torch-gb10-warning", 0, "rtx-5090", "cc=12.1", {}),
    ("torch-is-thor", 1, "b200", "cc=10.3", {}),
    ("torch-mig-count", 0, "a100:count=2", "mig=3g.40gb --driver 550.54", {}),
    ("torch-out-of-memory", 0, "a100", "jetson=1", {}),
    ("torch-out-of-memory", 1, "a100", "mig=3g.40gb", {}),
    ("triton-ptxas", 0, "b200", "cc=11.0", {}),
    ("triton-ptxas", 1, "rtx-5090", "cc=12.1", {}),
    ("ultralytics-jetson-container", 0, "orin-nano", "--platform container", {}),
    ("vllm-amd-render-node", 0, "strix-halo", "--fault no-permission", {}),
    ("vllm-amd-wsl", 0, "rx-7900-xtx", "--platform wsl2", {}),
    ("vllm-device-order", 0, "gb300", "--gpu gb300:cc=12.0:multiProcessorCount=70+gb300", {}),
    ("vllm-jetson", 0, "a100", "--fault no-nvml", {}),
    ("wandb-mi300-power", 0, "mi210", "gfx=gfx942", {}),
    ("xformers-hopper-kernel", 0, "h100", "sharedMemPerBlockOptin=101376", {}),
    ("xinference-gb10", 0, "h100", "soc=1", {}),
]

# The bug is that these two are treated alike: RamaLama chooses ROCm on both.
ALIKE = [("ramalama-arm", "rx-7900-xtx"), ("ramalama-polaris", "rx-6900-xt")]

NO_WORKING_MACHINE = {
    "jax-cusolver-full-gpu": "the fault must come in the middle of the program",
    "jax-no-visible-device": "a variable decides",
    "nccl-slow-rank": "the program's timeout decides",
    "pyrsmi-handles": "it fails on every AMD machine",
    "torch-cublas-handle": "the program fills any GPU",
    "torch-cudnn-version": "the library that is loaded first decides",
    "torch-cufft-full-gpu": "the program fills any GPU",
    "torch-fork": "it fails on every machine",
    "triton-other-device": "the device that the program chooses decides",
    "vllm-uuid": "a variable decides",
}

STEP = """
block = ast.parse({code!r})
last = block.body.pop().value if isinstance(block.body[-1], ast.Expr) else ast.Constant(None)
exec(compile(block, "<step>", "exec"))
step = compile(ast.fix_missing_locations(ast.Expression(last)), "<step>", "eval")
"""
RETURNS = """got = eval(step)
got = list(got) if isinstance(got, tuple) else got
assert got == {returns!r}, f"got {{got!r}}"
"""
RAISES = "with contextlib.suppress({raises}):\n    eval(step)\n    sys.exit('no exception')\n"


def substitute(node, row):
    if isinstance(node, dict):
        return {key: substitute(value, row) for key, value in node.items()}
    if isinstance(node, list):
        items = [substitute(item, row) for item in node]
        return ANY if ANY in items else items
    if not isinstance(node, str):
        return node
    if whole := re.fullmatch(r"\$\{\{ matrix\.(\w+) \}\}", node):
        return row[whole[1]]
    node = re.sub(r"\$\{\{ env\.ENVS.*?\}\}", str(CACHE / "envs"), node)
    return re.sub(r"\$\{\{ matrix\.(\w+).*?\}\}", lambda name: str(row.get(name[1], "")), node)


def program_of(case):
    text = f"import ast, contextlib, sys\nsys.path.insert(0, {str(INCIDENTS)!r})\n"
    text += case.get("setup", "") + "\n"
    for step in case["steps"]:
        text += STEP.format(code=step["python"])
        if "raises" in step:
            text += RAISES.format(**step)
        else:
            text += "eval(step)\n" if step.get("returns", ANY) is ANY else RETURNS.format(**step)
    return text


def explain(folder, name, index, versus, changes):
    scenario = yaml.safe_load((INCIDENTS / f"{name}.yaml").read_text())
    row = {**scenario.pop("matrix")["include"][index], **changes}
    assert "xfail" in row
    case = {**substitute(scenario, row), **row}
    (folder / "incident.py").write_text(program_of(case))
    flags = [f"--{key}={case[key]}" for key in MACHINE_KEYS if key in case]
    variables = {key: str(value) for key, value in case.get("env", {}).items() if value is not None}
    done = gpufault(
        *("explain", *flags, "--versus", versus, "--timeout", 300),
        *("--", case["interpreter"], "incident.py"),
        env={"HOME": str(folder), **variables},
        cwd=folder,
        timeout=3600,
    )
    print(done.stdout, done.stderr)
    return done


@pytest.mark.timeout(3600)
@pytest.mark.parametrize(
    ("name", "index", "versus", "cause", "changes"),
    CAUSES,
    ids=[f"{name}-{index}" for name, index, *_ in CAUSES],
)
def test_the_cause_is_named_in_tens_of_runs(tmp_path, name, index, versus, cause, changes):
    done = explain(tmp_path, name, index, versus, changes)
    assert re.findall(r"(?m)^cause: (.*)", done.stdout) == [cause]
    assert re.search(r"(?m)^runs: [1-5]?\d$", done.stdout)
    assert done.returncode == 0


@pytest.mark.parametrize(("name", "versus"), ALIKE)
def test_machines_that_should_differ_are_found_alike(tmp_path, name, versus):
    done = explain(tmp_path, name, 0, versus, {})
    assert (done.returncode, "\nalike: " in done.stdout) == (1, True)


def test_every_incident_is_in_one_table():
    listed = {name for name, *_ in CAUSES} | {name for name, _ in ALIKE} | set(NO_WORKING_MACHINE)
    assert listed == {path.stem for path in INCIDENTS.glob("*.yaml")}
