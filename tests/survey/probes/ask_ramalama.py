"""The GPUs that RamaLama would pass to its container."""

from ramalama import common

# The container toolkit writes a file that says this, and the machine has no toolkit.
common.load_cdi_config = lambda folders: {"devices": [{"name": "all"}]}
kind = common.get_accel()
chosen = ",".join(common.get_gpu_type_env_vars().values()) if kind != "none" else ""
print(len(chosen.split(",")) if chosen else 0, "GPUs:", kind, chosen)
