"""Warp's start-up."""

import warp

warp.init()
print(warp.get_cuda_device_count(), "GPUs:", warp.get_preferred_device())
