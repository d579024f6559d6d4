"""Finds and runs the gpufault command. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import functools
import importlib.metadata
import os
import shutil
import subprocess


class GpufaultError(Exception):
    """The gpufault command is missing, or refused what it was given."""


@functools.cache
def executable() -> str:
    """The command that came in the same wheel, whose environment may not be active; or PATH's."""
    for distribution in importlib.metadata.distributions(name="gpufault"):
        for file in distribution.files or []:
            if file.parts[-2:] == ("bin", "gpufault") and os.path.exists(file.locate()):
                return os.path.abspath(file.locate())
    found = shutil.which("gpufault")
    if found is None:
        raise GpufaultError("the gpufault command is not on PATH")
    return os.path.abspath(found)


def output_of(*arguments: str, environment: dict[str, str]) -> str:
    __tracebackhide__ = True
    done = subprocess.run(
        [executable(), *arguments],
        env=environment,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode != 0:
        raise GpufaultError(done.stderr.strip())
    return done.stdout
