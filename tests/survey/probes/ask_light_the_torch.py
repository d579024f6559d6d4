"""The newest build of PyTorch that light-the-torch would install."""

from light_the_torch._cb import detect_compatible_computation_backends

best = max(detect_compatible_computation_backends()).local_specifier
print(int(best != "cpu"), "GPUs:", best)
