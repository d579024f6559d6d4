/* The vendors' structs of a device's properties. */
#pragma once

#include "shims/world/world.h"

enum api_layout {
    API_LAYOUT_CUDA11, /* libcudart.so.12's unsuffixed cudaGetDeviceProperties */
    API_LAYOUT_CUDA12,
    API_LAYOUT_CUDA13,
    API_LAYOUT_HIP5, /* also R0000 */
    API_LAYOUT_HIP6, /* R0600, in HIP 6 and 7 */
    API_LAYOUT_COUNT
};

enum { API_LAYOUT_MAX_SIZE = 1472 };

size_t api_layout_size(enum api_layout layout);

/* Writes a device as the vendor's properties struct. */
void api_layout_write(enum api_layout layout, const struct world_device *device, void *out);

/* The reverse: sets the name, UUID, gfx name and those properties that the struct holds. */
void api_layout_read(enum api_layout layout, const void *in, struct world_device *device);
