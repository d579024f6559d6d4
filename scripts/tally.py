"""Adds up the JUnit files of pytest and gpufault, and fails on a skip that a list does not name.

Usage: tally.py SKIPS.txt FOLDER...
"""

from __future__ import annotations

import sys
from pathlib import Path
from xml.etree import ElementTree


def read_list(path: Path) -> list[tuple[str, str]]:
    accepted = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        test, _, reason = (part.strip() for part in line.partition("|"))
        if not test or not reason:
            sys.exit(f"{path}:{number}: write TEST | REASON")
        accepted.append(("" if test == "*" else test, reason))
    return accepted


def main(skips: str, *folders: str) -> int:
    accepted = read_list(Path(skips))
    passed = failed = skipped = 0
    problems = []
    for folder in folders:
        files = sorted(Path(folder).rglob("*.xml"))
        if not files:
            problems.append(f"{folder} holds no results")
        for case in (case for file in files for case in ElementTree.parse(file).iter("testcase")):
            name = f"{case.get('classname')}::{case.get('name')}"
            skip = case.find("skipped")
            if case.find("failure") is not None or case.find("error") is not None:
                failed += 1
                problems.append(f"failed: {name}")
            elif skip is None:
                passed += 1
            else:
                skipped += 1
                # For a whole module, pytest gives the reason only as the element's text.
                why = skip.text or skip.get("message") or ""
                if not any(test in name and reason in why for test, reason in accepted):
                    problems.append(f"skipped, but not listed in {skips}: {name}: {why}")
    print(*problems, f"{passed} passed, {failed} failed, {skipped} skipped", sep="\n")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
