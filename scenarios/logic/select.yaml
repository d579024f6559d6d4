name: the file fits the GPU, and the solution the size
matrix:
  include:
    - {gpu: mi300x, sizes: [1024, 1024, 1, 1024], solution: "tuned_exactly, exact"}
    - {gpu: mi300x, sizes: [4096, 4096, 1, 4096], solution: "grid_large, exact"}
    - {gpu: mi300x, sizes: [1025, 1024, 1, 1024], solution: grid_small}
    - {gpu: mi300x, sizes: [9000, 3000, 2, 3000], solution: grid_large}
    - {gpu: "mi300x:gfx=gfx942", sizes: [1, 1, 1, 1], solution: grid_small}
    - {gpu: 'mi300x:gfx=gfx942\x3asramecc\x2b\x3axnack\x2b', sizes: [1, 1, 1, 1], solution: with_xnack}
    - {gpu: mi250x, sizes: [64, 64, 1, 64], solution: "for_110_cus, exact"}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *select_solution(const char *, int, const int64_t *)"]
steps:
  - {call: select_solution, args: [../../tests/devcap/logic-files, 0, "${{ matrix.sizes }}"], returns: "${{ matrix.solution }}"}
---
name: on a mixed machine the file follows the device
gpu: mi300x+mi250x
current_device: 1
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *select_solution(const char *, int, const int64_t *)"]
steps:
  - {call: select_solution, args: [../../tests/devcap/logic-files, 0, [1, 1, 1, 1]], returns: grid_small}
  - {call: select_solution, args: [../../tests/devcap/logic-files, 0, [1, 0, 1, 1]], returns: {match: ^INVALID}}
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", logic, select, ../../tests/devcap/logic-files, "1", "1", "1", "1"]
    stdout: "solution: 0\nname: for_110_cus\nmatch: nearest, 64 64 1 64"
---
name: a problem narrows the files
gpu: 'mi300x:gfx=gfx942\x3axnack\x2b'
steps:
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", logic, select, ../../tests/devcap/logic-files, "1", "1", "1", "1"]
    stdout: "match: any size"
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", logic, select, ../../tests/devcap/logic-files, "1", "1", "1", "1", --problem, HHS_tuned]
    stdout: "name: tuned_exactly\nmatch: nearest"
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", logic, select, ../../tests/devcap/logic-files, "1", "1", "1", "1", --problem, BBS]
    exit: 1
    stderr: named like BBS
---
name: other machines are declined
matrix:
  include:
    - {gpu: mi210, reason: with 104 CUs}
    - {gpu: rx-7900-xtx, reason: no logic file in .* is for gfx1100}
    - {gpu: "mi300x:gfx=gfx940", reason: is for gfx940}
    - {gpu: h100, reason: for AMD GPUs}
    - {gpu: thor, reason: for AMD GPUs}
    - {gpu: mi300x, fault: no-gpu, reason: no usable GPU}
    - {gpu: mi300x, fault: no-driver, reason: no usable GPU}
    - {gpu: mi300x, fault: gpu-lost, reason: no usable GPU}
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *select_solution(const char *, int, const int64_t *)"]
steps:
  - {call: select_solution, args: [../../tests/devcap/logic-files, 0, [64, 64, 1, 64]], returns: {match: "${{ matrix.reason }}"}}
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", logic, select, ../../tests/devcap/logic-files, "64", "64", "1", "64"]
    exit: 1
    stderr: ${{ matrix.reason }}
---
name: the solution is right or declined, whichever call fails
gpu: mi300x
sweep: true
library: ${{ env.BUILD || '../../build' }}/scenarios/libprobe.so
declare: ["const char *select_solution(const char *, int, const int64_t *)"]
steps:
  - call: select_solution
    args: [../../tests/devcap/logic-files, 0, [1, 1, 1, 1]]
    returns: grid_small
    on_fault: {returns: {match: "^(grid_small$|UNAVAILABLE)"}}
