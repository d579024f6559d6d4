name: the device is not queried for a tensor that is not on it
gpu: h100
matrix:
  predicate: [device_ok, on_current_device]
  tensor: [[cpu], [xpu], [meta], [gpu meta], []]
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool ask(const char *, const char **)"]
steps:
  - {call: ask, args: ["${{ matrix.predicate }}", "${{ matrix.tensor }}"], returns: false, calls: {"*": 0}}
  - {call: ask, args: ["${{ matrix.predicate }}", [gpu]], returns: true}
  - {call: ask, args: ["${{ matrix.predicate }}", "${{ matrix.tensor }}"], returns: false, calls: {"*": 0}}
---
name: is_traced looks through wrappers and touches no device
gpu: h100
matrix:
  include:
    - {tensor: [gpu], traced: false}
    - {tensor: [cpu], traced: false}
    - {tensor: [], traced: false}
    - {tensor: [meta], traced: true}
    - {tensor: [gpu fake], traced: true}
    - {tensor: [gpu functional, gpu], traced: true}
    - {tensor: [gpu, gpu], traced: false}
    - {tensor: [gpu, gpu fake], traced: true}
    - {tensor: [gpu, gpu functional, gpu], traced: false}
    - {tensor: [gpu, gpu, gpu functional, gpu fake], traced: true}
    - {tensor: [gpu, gpu, ring], traced: false}
    - {tensor: [gpu, gpu, gpu, fake ring], traced: true}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["bool ask(const char *, const char **)"]
steps:
  - {call: ask, args: [is_traced, "${{ matrix.tensor }}"], returns: "${{ matrix.traced }}", calls: {"*": 0}}
