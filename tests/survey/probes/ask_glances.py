"""One update of Glances's GPU plugin."""

from argparse import Namespace

from glances.plugins.gpu import GpuPlugin

options = Namespace(disable_gpu=False, disable_history=True, time=2)
print(len(GpuPlugin(options).update()), "GPUs")
