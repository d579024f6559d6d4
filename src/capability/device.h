#pragma once

#include <devcap/devcap.h>

/* Devices past this many are asked each time. */
enum { CACHED_DEVICES = 128 };

extern __attribute__((visibility("hidden"))) int device_cuda_majors[CACHED_DEVICES];

/* The major version of an NVIDIA device that is in the cache, or else 0. It takes no lock. */
static inline int device_cached_cuda_major(int index)
{
    if ((unsigned)index >= CACHED_DEVICES)
        return 0;
    return __atomic_load_n(&device_cuda_majors[index], __ATOMIC_RELAXED);
}

/* The peak SM clock of an NVIDIA device, which CUDA 13 dropped from the properties. */
bool device_clock_khz(int index, int *khz);
