"""Helpers for the tests of profiles and of the machines made from them."""

import functools
import json
import sys

import yaml
from support import gpufault, on


def listed(kind):
    return [line.split()[0] for line in gpufault("list", kind, status=0).stdout.splitlines()]


@functools.cache
def show(gpu):
    return yaml.safe_load(gpufault("show", gpu, status=0).stdout)


def with_nvml(flags, expression, setup=""):
    """The value of an expression that uses NVIDIA's own binding, with `gpu` as GPU 0's handle.

    In it, status(function, arguments…) is the code with which a call ends.
    """
    script = f"""
import json
from pynvml import *
def status(function, *arguments):
    try:
        function(*arguments)
        return 0
    except NVMLError as error:
        return error.value
if not status(nvmlInit) and not status(nvmlDeviceGetHandleByIndex, 0):
    gpu = nvmlDeviceGetHandleByIndex(0)
{setup}
print(json.dumps({expression}))
"""
    return json.loads(on(flags, sys.executable, "-c", script, status=0).stdout)
