/* The conditions that guard a kernel. On any failure they answer false. */
#include "base/why.h"
#include "capability/device.h"

static inline bool is_on_gpu(const devcap_tensor *tensor)
{
    return tensor && tensor->device_type == DEVCAP_GPU && !(tensor->flags & DEVCAP_META);
}

static inline bool is_listed(int index, int major, const int *majors, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (majors[i] == major)
            return true;
    return refuse_major(index, major);
}

/* Apart, so that the cached path needs no stack frame. */
__attribute__((noinline, cold)) static bool query_device_ok(const devcap_tensor *tensor,
                                                            const int *majors, size_t count)
{
    if (!is_on_gpu(tensor))
        return refuse("the tensor is not on a GPU");
    devcap_backend backend = devcap_get_backend();
    if (backend == DEVCAP_BACKEND_NONE)
        return false;
    /* gfx942 calls itself 9.4 and gfx1100 11.0: numbers that mean other hardware to the kernel. */
    if (backend == DEVCAP_BACKEND_HIP)
        return refuse("the runtime is HIP, whose versions are not compute capabilities");
    devcap_device device;
    if (devcap_get_device(tensor->device_index, &device) != DEVCAP_OK)
        return false;
    if (device.major <= 0)
        return refuse("device %d reports no compute capability", tensor->device_index);
    return is_listed(tensor->device_index, device.major, majors, count);
}

bool devcap_device_ok(const devcap_tensor *tensor, const int *majors, size_t count)
{
    int major = is_on_gpu(tensor) ? device_cached_cuda_major(tensor->device_index) : 0;
    if (major <= 0)
        return query_device_ok(tensor, majors, count);
    return is_listed(tensor->device_index, major, majors, count);
}

bool devcap_on_current_device(const devcap_tensor *tensor)
{
    if (!is_on_gpu(tensor))
        return refuse("the tensor is not on a GPU");
    int current = devcap_current_device();
    if (current < 0)
        return false;
    if (current != tensor->device_index)
        return refuse("the tensor is on device %d, but the current device is %d",
                      tensor->device_index, current);
    return true;
}

bool devcap_is_traced(const devcap_tensor *tensor)
{
    if (tensor && tensor->flags & (DEVCAP_META | DEVCAP_FUNCTIONAL))
        return true;
    /* `slow` follows at half the pace, so that wrappers which form a ring end the walk. */
    const devcap_tensor *slow = tensor;
    for (size_t steps = 0; tensor; steps++) {
        if (tensor->flags & DEVCAP_FAKE)
            return true;
        tensor = tensor->wrapped;
        if (steps % 2)
            slow = slow->wrapped;
        if (tensor == slow)
            break;
    }
    return refuse("the tensor holds real data");
}
