summary: "A name with a byte that is not UTF-8"
gpu: h100:name=NVIDIA\xae Made-Up Latin-1
