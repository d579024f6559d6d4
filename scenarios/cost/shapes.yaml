name: flops need no working GPU
matrix:
  machine: [{gpu: thor, fault: none}, {gpu: mi300x, fault: no-driver}]
gpu: ${{ matrix.machine.gpu }}
fault: ${{ matrix.machine.fault }}
steps:
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", cost, baddbmm, "3,2,5", "3,2,4", "3,4,5"]
    stdout: "^flops: 240\n"
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", cost, attention, "2,8,s,64", "2,8,256,64", "2,8,256,64"]
    stdout: '^flops: 1048576 \* s\n'
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", cost, convolution, "1,3,224,224", "64,3,7,7", --stride, "2", --padding, "3"]
    stdout: "^flops: 236027904\n"
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", cost, add, "2", "2"]
    exit: 1
    stderr: not countable
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", cost, mm, "2,3", "4,2"]
    exit: 2
    stderr: size 2 of shape 1
---
name: expressions make no GPU call
gpu: h100
fault: gpu-lost
steps:
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", expr, "-(a+b)"]
    stdout: ^-a - b$
    calls: {"*": 0}
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", expr, "x + 2*y + z//2", --subs, x=y, y=x, z=7]
    stdout: '^3 \+ y \+ 2 \* x$'
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", expr, "Abs(-2*n{integer})/(1-a/b)**2", --assumptions, "--subs=Abs(n{integer})=m"]
    stdout: '^2 \* m\{integer,nonnegative\} \* \(-a/b \+ 1\)\*\*\(-2\)$'
  - run: ["${{ env.BUILD || '../../build' }}/bin/devcap", expr, "a + * b"]
    exit: 2
    stderr: column 5
