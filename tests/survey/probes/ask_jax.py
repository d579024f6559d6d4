"""JAX's choice of backend."""

import jax

print(sum(device.platform == "gpu" for device in jax.devices()), "GPUs")
