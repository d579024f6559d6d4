summary: "1 TiB of memory"
gpu: h100:memory=1024GiB:name=NVIDIA Made-Up 1TB
