version: 1
name: Example \xff
cc: "9.0"
memory: 80GiB
driver: "550.54"
count: 2
mig: [1g.10gb]
source: a test
properties: {multiProcessorCount: 100, maxThreadsDim: [512, 512, 64], ECCEnabled: true}
derived: [memory]
---
{name: Other, vendor: amd, gfx: "gfx1100:xnack-"}
