name: JAX finds the GPUs, or points to the fabric manager
matrix:
  include:
    - in: torch-2.4
      fault: system-not-ready
      xfail:
        reason: https://github.com/jax-ml/jax/issues/24866
        match: "cuInit.*CUDA_ERROR_SYSTEM_NOT_READY: system not yet initialized"
    - {in: torch-2.4, fault: none}
gpu: a100:count=2
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: jax==0.4.35
setup: import jax
steps:
  - python: |
      try:
          assert [device.platform for device in jax.devices()] == ["gpu", "gpu"]
      except RuntimeError as error:
          if "fabric" not in str(error).lower():
              raise
