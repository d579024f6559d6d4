# test_triton_runs.py runs these.
name: what a kernel writes is known again
requires: [torch, triton, gcc]
gpu: h100
compute: true
setup: from triton_cases import *
steps:
  - python: x = ones(4); assembly[(1,)](x); copy[(1,)](ones(2) * 3, x, 2); x[:2].tolist()
    returns: [3, 3]
---
name: Triton's errors still happen
requires: [torch, triton, gcc]
gpu: h100
compute: true
timeout: 300
matrix:
  include:
    - {code: "square[(1,)](ones(1 << 16, torch.float), 1024)", why: shared memory}
    - {code: "copy[(1,)](torch.ones(4), ones(4), 4)", why: cannot be accessed}
    - {code: "looked_up(ones(4)).tolist()", why: device-side assert triggered}
setup: from triton_cases import *
steps:
  - python: ${{ matrix.code }}
    raises: Exception
    match: ${{ matrix.why }}
---
name: a launch that fails computes nothing, and the next one works
requires: [torch, triton, gcc]
gpu: h100
compute: true
fault: "cuLaunchKernel*:error=CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES:when=1"
setup: from triton_cases import *
steps:
  - python: x, y = torch.tensor([[1, 2], [3, 4]]).cuda(); copy[(1,)](x, y, 2)
    raises: RuntimeError
    match: too many resources
  - python: copy[(1,)](y, x, 2); x.tolist()
    returns: [3, 4]
---
name: descriptors work with and without the hardware for them
requires: [torch, triton, gcc]
matrix: {gpu: [a100, b200]}
compute: true
setup: from triton_cases import *
steps:
  - python: shifted(torch.arange(12.0).view(3, 4).cuda())
    returns: [[8, 9, 10, 11], [0, 0, 0, 0], [8, 9, 10, 11]]
---
name: Inductor's caches serve a later run, whatever is left of Triton's
requires: [torch, triton, gcc]
gpu: h100
compute: true
timeout: 300
env: {TORCHINDUCTOR_COMPILE_THREADS: "2"}
setup: import os, shutil, subprocess, sys, tempfile, triton_cases
steps:
  - python: |
      cache = tempfile.TemporaryDirectory()
      os.environ["TORCHINDUCTOR_CACHE_DIR"] = cache.name
      os.environ["TRITON_CACHE_DIR"] = cache.name + "/triton"
      run = lambda: subprocess.check_output([sys.executable, triton_cases.__file__], text=True)
      run(), run(), shutil.rmtree(cache.name + "/triton") or run()
    returns: ["[11.0, 11.0, 11.0] 0\n", "[11.0, 11.0, 11.0] 1\n", "[11.0, 11.0, 11.0] 1\n"]
