"""vLLM's choice of platform, and what its engine asks of that first."""

from vllm.platforms import current_platform as platform

count = platform.device_count() if platform.is_cuda() else 0
if count:
    platform.get_device_name()
    platform.get_device_total_memory()
print(count, "GPUs:", platform.get_device_capability() if count else "")
