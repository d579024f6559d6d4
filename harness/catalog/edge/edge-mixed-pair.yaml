summary: "An H100 and then a T4, so that device 0 does not speak for both"
gpu: h100+t4
