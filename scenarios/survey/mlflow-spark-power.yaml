name: MLflow logs the power that NVML reports
matrix:
  include:
    - gpu: gb10
      xfail:
        reason: it drops the power draw if there is no power limit
        match: expected True, got False
    - gpu: rtx-5090
env: {MLFLOW_DISABLE_TELEMETRY: "true"}
interpreter: ${{ env.ENVS || 'envs' }}/survey-tools/bin/python
requires: [mlflow-skinny>=3.19.0, nvidia-ml-py]
setup: |
  import pynvml
  from mlflow.system_metrics.metrics.gpu_monitor import GPUMonitor
steps:
  - python: |
      monitor = GPUMonitor()
      monitor.collect_metrics()
      assert pynvml.nvmlDeviceGetPowerUsage(monitor.gpu_handles[0]) > 0
      "gpu_0_power_usage_watts" in monitor.aggregate_metrics()
    returns: true
