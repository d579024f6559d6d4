name: bitsandbytes finds the highest compute capability
matrix:
  include:
    - in: torch-2.4
      bitsandbytes: 0.39.0
      gpu: &mixed rtx-3090+gtx-1080-ti
      xfail:
        reason: https://github.com/bitsandbytes-foundation/bitsandbytes/issues/448
        match: "(?s)got '[^']*_nocublaslt.so'.*Highest compute capability among GPUs detected: 6.1"
    - {in: torch-2.4, bitsandbytes: 0.39.0, gpu: "rtx-3090:count=2"}
    - {in: bitsandbytes-0.41, bitsandbytes: 0.41.0, gpu: *mixed}
driver: "12.1"
cudart: "12.1"
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: bitsandbytes==${{ matrix.bitsandbytes }}
setup: import os, tempfile, nvidia.cuda_runtime, torch
steps:
  - python: |
      # It looks for a toolkit in a conda environment, and not in wheels.
      with tempfile.TemporaryDirectory() as os.environ["CONDA_PREFIX"]:
          os.mkdir(lib := os.environ["CONDA_PREFIX"] + "/lib")
          os.symlink(nvidia.cuda_runtime.__path__[0] + "/lib/libcudart.so.12", lib + "/libcudart.so")
          import bitsandbytes
      os.path.basename(bitsandbytes.cextension.lib._name)
    returns: libbitsandbytes_cuda121.so
