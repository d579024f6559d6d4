summary: "64 H100s, whose PCI addresses span several domains"
gpu: h100:count=64
