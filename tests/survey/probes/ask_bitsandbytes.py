"""bitsandbytes picks its native library as it is imported."""

from bitsandbytes.cextension import lib
from bitsandbytes.cuda_specs import get_compute_capabilities, get_cuda_specs

print(len(get_compute_capabilities()) if get_cuda_specs() else 0, "GPUs:", type(lib).__name__)
