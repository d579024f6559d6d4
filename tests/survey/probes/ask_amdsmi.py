"""AMD's list of its GPUs. It reports the library's errors as its own."""

import amdsmi

try:
    amdsmi.amdsmi_init()
    names = [amdsmi.amdsmi_get_gpu_asic_info(gpu) for gpu in amdsmi.amdsmi_get_processor_handles()]
except amdsmi.AmdSmiException as error:
    print("0 GPUs:", type(error).__name__)
else:
    print(len(names), "GPUs:", *sorted({name["target_graphics_version"] for name in names}))
