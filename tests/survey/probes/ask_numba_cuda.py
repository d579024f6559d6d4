"""Numba's test for a GPU, and its list of them."""

from numba import cuda

gpus = list(cuda.gpus) if cuda.is_available() else []
print(len(gpus), "GPUs:", *sorted({gpu.compute_capability for gpu in gpus}))
