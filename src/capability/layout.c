#include "capability/layout.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <string.h>

#define CUDA12 1032, 288, 360, 364, 388, 396
#define CUDA13 1008, 288, 360, 364, 384, 388

const struct layout layout_cuda12 = {"cudaGetDeviceProperties_v2", CUDA12, 0};
const struct layout layout_cuda13 = {"cudaGetDeviceProperties", CUDA13, 0};
const struct layout layout_hip5 = {"hipGetDeviceProperties", 792, 256, 328, 332, 336, 652, 396};
/* Also HIP 7's. The plain name still fills HIP 5's struct there. */
const struct layout layout_hip6 = {
    "hipGetDevicePropertiesR0600", 1472, 288, 360, 364, 388, 396, 1160};

#define AT(field, offset) (offsetof(struct cudaDeviceProp, field) == (offset))
#define MATCHES(size, memory, high, low, units, shared)                                            \
    (sizeof(struct cudaDeviceProp) == (size) && AT(name, 0) && AT(totalGlobalMem, memory) &&       \
     AT(major, high) && AT(minor, low) && AT(multiProcessorCount, units) &&                        \
     AT(integrated, shared))
#define HEADER_MATCHES(row) MATCHES(row)
_Static_assert(CUDART_VERSION / 1000 != 12 || HEADER_MATCHES(CUDA12), "CUDA 12's layout");
_Static_assert(CUDART_VERSION / 1000 != 13 || HEADER_MATCHES(CUDA13), "CUDA 13's layout");

static int int_at(const struct properties *properties, unsigned offset)
{
    int value;
    memcpy(&value, properties->bytes + offset, sizeof value);
    return value;
}

void layout_read(const struct layout *layout, const struct properties *properties,
                 devcap_device *device)
{
    *device = (devcap_device){
        .major = int_at(properties, layout->major),
        .minor = int_at(properties, layout->minor),
        .multiprocessors = int_at(properties, layout->multiprocessors),
        .integrated = int_at(properties, layout->integrated),
    };
    memcpy(&device->memory, properties->bytes + layout->memory, sizeof device->memory);
    /* A name that fills its field has no NUL. */
    snprintf(device->name, sizeof device->name, "%.255s", properties->bytes);
    if (layout->gfx_name)
        snprintf(device->arch, sizeof device->arch, "%.255s", properties->bytes + layout->gfx_name);
    else
        snprintf(device->arch, sizeof device->arch, "sm_%d%d", device->major, device->minor);
}
