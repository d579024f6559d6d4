"""Lets these tests, and no others, find an NVRTC that the loader does not know."""

import os

import pytest
from support import CACHE, CUDA_INCLUDE


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call():
    folders = [os.environ.get("LD_LIBRARY_PATH"), CUDA_INCLUDE / "../lib64", CACHE / "cuda/lib"]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LD_LIBRARY_PATH", ":".join(str(folder) for folder in folders if folder))
        return (yield)
