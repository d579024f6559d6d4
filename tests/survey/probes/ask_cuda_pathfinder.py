"""The driver that cuda.pathfinder finds, for CuPy and cuda-python. It does not count GPUs."""

from cuda.pathfinder._utils.driver_info import (
    QueryDriverCudaVersionError,
    query_driver_cuda_version,
)

try:
    print("1 GPUs:", query_driver_cuda_version())
except QueryDriverCudaVersionError:
    print("0 GPUs")
