"""CuPy's test for a GPU, and what it compiles for."""

import cupy

count = cupy.cuda.runtime.getDeviceCount() if cupy.is_available() else 0
print(count, "GPUs:", *sorted({cupy.cuda.Device(n).compute_capability for n in range(count)}))
