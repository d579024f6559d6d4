"""One sample of MLflow's system metrics."""

from mlflow.system_metrics.system_metrics_monitor import SystemMetricsMonitor

names = []
if monitor := SystemMetricsMonitor._initialize_gpu_monitor(None):
    monitor.collect_metrics()
    names = [name.split("_", 2)[1:] for name in monitor.aggregate_metrics()]
print(len({gpu for gpu, _ in names}), "GPUs:", *sorted({metric for _, metric in names}))
