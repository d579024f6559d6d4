summary: "256 MiB of memory, which is 0 in whole GiB"
gpu: h100:memory=256MiB:name=NVIDIA Made-Up 256MB
