"""Triton reads a kernel's source from its file."""

import triton
import triton.language as tl


@triton.jit
def store_one(out):
    tl.store(out, 1)
