/* Where each runtime's struct of device properties keeps the fields that we read. One binary
 * serves them all, so no single header can say. The offsets hold on x86-64 and aarch64. */
#pragma once

#include <devcap/devcap.h>

struct layout {
    const char *function; /* the symbol that fills it */
    unsigned short size, memory, major, minor, multiprocessors, integrated;
    unsigned short gfx_name; /* 0 for CUDA */
};

/* Room for any of them, and for fields that a later minor version may append. */
struct properties {
    _Alignas(16) char bytes[4096];
};

extern const struct layout layout_cuda12, layout_cuda13, layout_hip5, layout_hip6;

void layout_read(const struct layout *layout, const struct properties *properties,
                 devcap_device *device);
