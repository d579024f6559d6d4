"""The machine that a test is running on. PYTEST_DONT_REWRITE"""

from __future__ import annotations

import difflib
import fnmatch
import os

from gpufault._command import GpufaultError, output_of


class Machine:
    """What the `gpufault` fixture gives a test."""

    gpu: str | None
    """The GPU as the marker wrote it, or None on a machine without one."""

    faults: tuple[str, ...]
    """The faults in force."""

    def __init__(self) -> None:
        # A copy, since tests patch the environment and the command finds the machine through it.
        self._environment = dict(os.environ)
        if "GPUFAULT_GPU" not in os.environ:  # Not the copy: a shared start is watched for this.
            raise GpufaultError(
                "the gpufault fixture needs a machine: mark the test with "
                '@pytest.mark.gpufault("thor"), or start pytest under `gpufault run`'
            )
        gpu = self._environment["GPUFAULT_GPU"]
        self.gpu = None if gpu in ("", "none") else gpu
        self._remember(self._environment.get("GPUFAULT_FAULT", "").split(","))

    def __repr__(self) -> str:
        return f"Machine(gpu={self.gpu!r}, faults={self.faults!r})"

    def _remember(self, faults: list[str]) -> None:
        self.faults = tuple(fault for fault in faults if fault not in ("", "none"))

    def inject(self, fault: str, *more: str) -> None:
        """Replace the faults in force with these named faults or rules. "none" lifts them."""
        __tracebackhide__ = True
        output_of("inject", "--", fault, *more, environment=self._environment)
        self._remember([fault, *more])

    def calls(self, function: str = "*") -> int:
        """Count the calls to a GPU function so far, in this process and its children.

        `function` may be a glob, and a plain name covers its _v2, _ptsz and R0600 forms.
        """
        __tracebackhide__ = True
        counts = output_of("inject", "--counts", environment=self._environment)
        total = sum(
            int(count)
            for *names, count in map(str.split, counts.splitlines())
            if any(fnmatch.fnmatchcase(name, function) for name in names)
        )
        if total == 0:
            self._check_name(function)
        return total

    def _check_name(self, function: str) -> None:
        """A misspelt name would make `calls(name) == 0` pass for ever."""
        __tracebackhide__ = True
        listing = output_of("list", "functions", environment=self._environment)
        names = [line.split()[0] for line in listing.splitlines()]
        forms = (function, f"{function}_v[0-9]", f"{function}R[0-9][0-9][0-9][0-9]")
        if not any(fnmatch.filter(names, form) for form in forms):
            nearest = difflib.get_close_matches(function, names, n=1, cutoff=0)[0]
            raise GpufaultError(f"unknown function '{function}'; did you mean '{nearest}'?")
