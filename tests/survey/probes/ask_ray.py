"""What `ray.init()` asks about GPUs, and what its dashboard samples. No cluster starts."""

import sys

try:
    import amdsmi  # noqa: F401
except KeyError:  # It has no ROCm, which breaks Ray: see scenarios/survey/ray-amdsmi.yaml.
    sys.modules["amdsmi"] = None

from ray._private.accelerators import get_accelerator_manager_for_resource
from ray.dashboard.modules.reporter.gpu_providers import GpuMetricProvider

manager = get_accelerator_manager_for_resource("GPU")
count = manager.get_current_node_num_accelerators()
if (visible := manager.get_current_process_visible_accelerator_ids()) is not None:
    count = min(count, len(visible))
kind = manager.get_current_node_accelerator_type() if count else None
print(count, "GPUs:", kind, len(GpuMetricProvider().get_gpu_usage()), "on the dashboard")
