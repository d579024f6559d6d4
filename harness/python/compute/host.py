"""What the host can afford. Its memory is the device's too, and often much the smaller."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import Any

from .device import Place


def memory() -> int:
    """The machine's, or its container's. A Jetson's /proc/meminfo is faked."""
    size = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for name in "memory.max", "memory/memory.limit_in_bytes":
        with contextlib.suppress(OSError, ValueError):
            size = min(size, int(Path("/sys/fs/cgroup", name).read_text()))
    return size


LARGEST = memory() // 3  # A result exists twice, until it has been copied to the device.


def check_room(results: list[Any]) -> None:
    """Tests of running out of memory fill the GPU with a tensor that they never read."""
    for place in results:
        is_far = type(place) is Place and place.extent > LARGEST
        if is_far and place.shape.numel() * place.dtype.itemsize > LARGEST:
            raise MemoryError("its result would take over a third of the host's memory")
