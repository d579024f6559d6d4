/* The machine's keys, for flags, scenarios and `reproduce` alike. */
#include "harness/machine/machine.h"

#define KEY(name, flag, value, help)                                                               \
    {                                                                                              \
#name, flag, value, help, offsetof(struct machine_spec, name)                              \
    }

const struct machine_key machine_keys[MACHINE_KEYS] = {
    KEY(gpu, "gpu", "GPU", "The GPUs: thor, h100:count=8, h100+t4, ./mine.yaml"),
    KEY(driver, "driver", "VERSION", "The driver's CUDA version (12.4) or own number (550.54)"),
    KEY(cudart, "cudart", "VERSION", "The version that the CUDA runtime reports"),
    KEY(hip, "hip", "VERSION", "The version that HIP reports"),
    KEY(current_device, "current-device", "N", "The visible ordinal that each thread starts on"),
    KEY(platform, "platform", "PLATFORM", "Where the program runs: native, container or wsl2"),
    KEY(arch, "arch", "ARCH", "What uname says: aarch64 or x86_64; the host's by default"),
};

const struct machine_key machine_switches[MACHINE_SWITCHES] = {
    KEY(any_image, "any-image", NULL,
        "Every kernel image fits every GPU, as if the program were built for it"),
    KEY(compute, "compute", NULL, "PyTorch's operators get right values, computed on the CPU"),
};
