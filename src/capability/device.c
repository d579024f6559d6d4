/* What is known about each device. Only successes are cached, so a passing fault is forgotten. */
#include "capability/device.h"
#include "base/why.h"
#include "capability/runtime.h"

#include <cuda_runtime_api.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool known[CACHED_DEVICES];
static devcap_device devices[CACHED_DEVICES];
static int clocks[CACHED_DEVICES];
int device_cuda_majors[CACHED_DEVICES];

bool devcap_is_available(void)
{
    return devcap_device_count() > 0;
}

devcap_backend devcap_get_backend(void)
{
    struct runtime runtime;
    return runtime_get(&runtime) ? runtime.backend : DEVCAP_BACKEND_NONE;
}

const char *devcap_runtime_name(void)
{
    struct runtime runtime;
    return runtime_get(&runtime) ? runtime.name : NULL;
}

int devcap_device_count(void)
{
    struct runtime runtime;
    return runtime_get(&runtime) ? runtime.device_count : 0;
}

int devcap_current_device(void)
{
    struct runtime runtime;
    int index = -1;
    if (!runtime_get(&runtime))
        return -1;
    if (!runtime_succeeded(&runtime, "GetDevice", runtime.get_device(&index)))
        return -1;
    if (index >= 0)
        return index;
    devcap_fail(DEVCAP_UNAVAILABLE, "%s gives %d as the current device", runtime.name, index);
    return -1;
}

static bool recall(int index, devcap_device *device)
{
    pthread_mutex_lock(&lock);
    bool found = index < CACHED_DEVICES && known[index];
    if (found)
        *device = devices[index];
    pthread_mutex_unlock(&lock);
    return found;
}

static void remember(int index, devcap_backend backend, const devcap_device *device)
{
    if (index >= CACHED_DEVICES)
        return;
    pthread_mutex_lock(&lock);
    devices[index] = *device;
    known[index] = true;
    if (backend == DEVCAP_BACKEND_CUDA)
        __atomic_store_n(&device_cuda_majors[index], device->major, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&lock);
}

devcap_status devcap_get_device(int index, devcap_device *device)
{
    if (index < 0)
        return fail(DEVCAP_INVALID, "%d is not the index of a device", index);
    if (recall(index, device))
        return DEVCAP_OK;

    struct runtime runtime;
    struct properties properties = {0};
    if (!runtime_get(&runtime))
        return DEVCAP_UNAVAILABLE;
    int error = runtime.get_properties(&properties, index);
    if (!runtime_succeeded(&runtime, "GetDeviceProperties", error))
        return DEVCAP_UNAVAILABLE;
    layout_read(runtime.layout, &properties, device);
    remember(index, runtime.backend, device);
    return DEVCAP_OK;
}

bool device_clock_khz(int index, int *khz)
{
    int uncached = 0, *slot = index < CACHED_DEVICES ? &clocks[index] : &uncached;
    *khz = __atomic_load_n(slot, __ATOMIC_RELAXED);
    if (*khz > 0)
        return true;

    struct runtime runtime;
    if (!runtime_get(&runtime))
        return false;
    int error = runtime.get_attribute(khz, cudaDevAttrClockRate, index);
    if (!runtime_succeeded(&runtime, "DeviceGetAttribute", error))
        return false;
    __atomic_store_n(slot, *khz, __ATOMIC_RELAXED);
    return true;
}

void devcap_reset(void)
{
    runtime_forget();
    pthread_mutex_lock(&lock);
    for (int i = 0; i < CACHED_DEVICES; i++) {
        known[i] = false;
        __atomic_store_n(&clocks[i], 0, __ATOMIC_RELAXED);
        __atomic_store_n(&device_cuda_majors[i], 0, __ATOMIC_RELAXED);
    }
    pthread_mutex_unlock(&lock);
}
