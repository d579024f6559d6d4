"""nvitop's snapshot of each GPU, and of those that CUDA would see."""

from nvitop import Device, NVMLError

try:
    devices = Device.all()
except NVMLError as error:
    print("0 GPUs:", error)
else:
    snapshots = [device.as_snapshot() for device in devices + Device.cuda.all()]
    print(len(devices), "GPUs:", len(snapshots) - len(devices), "for CUDA")
