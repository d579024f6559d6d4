"""nvitop's snapshot of each GPU and MIG instance."""

from nvitop import Device, NVMLError

try:
    devices = Device.all()
except NVMLError as error:
    print("0 GPUs:", error)
else:
    instances = [instance for device in devices for instance in device.mig_devices()]
    snapshots = [device.as_snapshot() for device in devices + instances]
    print(len(devices), "GPUs:", len(snapshots), "snapshots")
