/* What NVML's handlers share. An nvmlDevice_t is the address of a device in the world. */
#pragma once

#include "shims/gate/fake.h"
#include "shims/libs/nvml/types.h"
#include "shims/world/format.h"

typedef const struct world_device *nvml_device;

/* The kinds of device, which differ in the queries that they answer. */
enum nvml_kind {
    NVML_DISCRETE = 1 << 0,
    NVML_PARTITIONED = 1 << 1, /* a GPU in MIG mode */
    NVML_INSTANCE = 1 << 2,    /* one of its MIG devices */
    NVML_GB10 = 1 << 3,
    NVML_THOR = 1 << 4,
    NVML_NVGPU = 1 << 5, /* Orin, whose driver answers almost nothing */

    NVML_BOARDS = NVML_DISCRETE | NVML_PARTITIONED,
    NVML_WITH_SENSORS = NVML_BOARDS | NVML_GB10,
    NVML_ON_PCI = NVML_WITH_SENSORS | NVML_THOR,
    NVML_GPUS = NVML_ON_PCI | NVML_NVGPU,
    NVML_ANY = NVML_GPUS | NVML_INSTANCE,
};

enum nvml_kind nvml_kind(nvml_device device);

/* 0 if the handle is valid, its GPU is there, and it is one of `kinds`. */
int nvml_check_handle(nvml_device device, unsigned kinds);

/* The same, and `out` must not be NULL. */
static inline int nvml_check(nvml_device device, unsigned kinds, const void *out)
{
    int error = nvml_check_handle(device, kinds);

    return out ? error : NVML_INVALID_ARGUMENT;
}

/* These take a valid handle. */
int nvml_index(nvml_device device);
nvml_device nvml_gpu(nvml_device device); /* itself, or an instance's GPU */
const struct world_health *nvml_health(nvml_device device);
int nvml_capability(nvml_device device); /* 10 * major + minor */
bool nvml_is_geforce(nvml_device device);

/* The index-th NVIDIA GPU in PCI order, or NULL. NVML ignores CUDA_VISIBLE_DEVICES. */
nvml_device nvml_gpu_at(unsigned index);

void nvml_describe_pci(nvml_device gpu, struct nvml_pci *pci);

/* Copies text with its NUL, or fails without writing. */
int nvml_copy_text(const char *text, char *out, unsigned size);

/* Models a query with one output. `value` may use `device`, and is computed only after the checks.
 */
#define NVML_QUERY(name, kinds, type, value)                                                       \
    FAKE(NEEDS_DRIVER, name, nvml_device device, __typeof__(type) *out)                            \
    {                                                                                              \
        int error = nvml_check(device, kinds, out);                                                \
        if (!error)                                                                                \
            *out = (value);                                                                        \
        return error;                                                                              \
    }

/* The same with two unsigned outputs, and with text. */
#define NVML_QUERY_PAIR(name, kinds, first, second)                                                \
    FAKE(NEEDS_DRIVER, name, nvml_device device, unsigned *one, unsigned *other)                   \
    {                                                                                              \
        int error = nvml_check(device, kinds, one ? other : NULL);                                 \
        if (error)                                                                                 \
            return error;                                                                          \
        *one = (first);                                                                            \
        *other = (second);                                                                         \
        return NVML_SUCCESS;                                                                       \
    }

#define NVML_QUERY_TEXT(name, kinds, text)                                                         \
    FAKE(NEEDS_DRIVER, name, nvml_device device, char *out, unsigned size)                         \
    {                                                                                              \
        return nvml_check(device, kinds, out) ?: nvml_copy_text(text, out, size);                  \
    }
