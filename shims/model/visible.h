/* Which devices a process sees, and in what order: the vendors' environment variables. */
#pragma once

#include "shims/world/joined.h"

/* Indices into machine->devices, by ordinal. */
struct visible {
    int count;
    int devices[WORLD_MAX_DEVICES];
};

/* CUDA_DEVICE_ORDER, CUDA_VISIBLE_DEVICES and MIG. False, with none visible, if a device repeats.
 */
CORE_EXPORT bool visible_cuda(const struct world_machine *machine, struct visible *out);

/* ROCR_VISIBLE_DEVICES: what rocminfo sees. */
CORE_EXPORT void visible_rocr(const struct world_machine *machine, struct visible *out);

/* Then HIP_VISIBLE_DEVICES, or else CUDA_VISIBLE_DEVICES. */
CORE_EXPORT void visible_hip(const struct world_machine *machine, struct visible *out);

/* Copies an AMD device as HSA_OVERRIDE_GFX_VERSION(_NODE) shows it. False if that is malformed. */
CORE_EXPORT bool visible_override_gfx(const struct world_machine *machine, int index,
                                      struct world_device *out);
