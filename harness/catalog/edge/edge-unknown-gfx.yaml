summary: "An AMD GPU of the target gfx1400, which no table has"
gpu: rx-9070-xt:gfx=gfx1400:name=AMD Made-Up Next Target:pciChipId=0x7f00
