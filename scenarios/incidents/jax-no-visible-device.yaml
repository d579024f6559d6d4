name: JAX chooses a backend without logging an error
matrix:
  include:
    - in: torch-2.9
      visible: ""
      want: cpu
      xfail:
        reason: https://github.com/jax-ml/jax/issues/37668
        match: '(?s)Jax plugin configuration error.*cuInit\(0\) failed: CUDA_ERROR_NO_DEVICE'
    - {in: torch-2.9, visible: "0", want: gpu}
gpu: a100
env: {CUDA_VISIBLE_DEVICES: "${{ matrix.visible }}"}
interpreter: ${{ env.ENVS || 'envs' }}/${{ matrix.in }}/bin/python
requires: jax==0.10.0
setup: import jax
steps:
  - python: jax.devices()[0].platform
    returns: ${{ matrix.want }}
    stderr: '(?s)\A(?!.*plugin configuration error)'
