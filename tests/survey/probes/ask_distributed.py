"""The monitor that every Dask scheduler and worker makes, whether or not it will use a GPU."""

from distributed.diagnostics import nvml
from distributed.system_monitor import SystemMonitor

SystemMonitor()
print(nvml.device_get_count(), "GPUs")
