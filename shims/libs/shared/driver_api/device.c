/* Devices, whose handles are their ordinals. */
#include "shims/model/device.h"

#include <stdio.h>
#include <string.h>

#include "shims/libs/shared/names.h"

static int find(const void *out, int ordinal, const struct world_device **device)
{
    return out ? platform_device(FRONT_VENDOR, ordinal, device) : STATUS_INVALID_VALUE;
}

FAKE(NEEDS_DRIVER, DRIVERS(cuDeviceGet, hipDeviceGet), int *handle, int ordinal)
{
    if (!handle)
        return STATUS_INVALID_VALUE;
    if (ordinal < 0 || ordinal >= platform_count(FRONT_VENDOR))
        return STATUS_INVALID_DEVICE;
    *handle = ordinal;
    return STATUS_SUCCESS;
}

FAKE(NEEDS_DRIVER, DRIVERS(cuDeviceGetName, hipDeviceGetName), char *name, int size, int ordinal)
{
    const struct world_device *device;
    int error = find(size > 0 ? name : NULL, ordinal, &device);

    if (!error)
        snprintf(name, size, "%s", device->name);
    return error;
}

FAKE(NEEDS_DRIVER, DRIVERS(cuDeviceGetUuid_v2, hipDeviceGetUuid), void *uuid, int ordinal)
{
    const struct world_device *device;
    int error = find(uuid, ordinal, &device);

    if (!error)
        memcpy(uuid, device->uuid, sizeof device->uuid);
    return error;
}

FAKE(NEEDS_DRIVER, DRIVERS(cuDeviceTotalMem_v2, hipDeviceTotalMem), size_t *bytes, int ordinal)
{
    const struct world_device *device;
    int error = find(bytes, ordinal, &device);

    if (!error)
        *bytes = device->property[PROP_totalGlobalMem];
    return error;
}

FAKE(NEEDS_DRIVER, DRIVERS(cuDeviceComputeCapability, hipDeviceComputeCapability), int *major,
     int *minor, int ordinal)
{
    return device_attribute(FRONT_VENDOR, minor ? major : NULL, PROP_major, ordinal)
               ?: device_attribute(FRONT_VENDOR, minor, PROP_minor, ordinal);
}
