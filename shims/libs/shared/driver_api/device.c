/* Devices, whose handles are their ordinals. */
#include "shims/model/device.h"

#include <stdio.h>
#include <string.h>

#include "shims/libs/shared/driver_api/driver.h"

static int find(const void *out, int ordinal, const struct world_device **device)
{
    return out ? platform_device(COMMON_VENDOR, ordinal, device) : STATUS_INVALID_VALUE;
}

COMMON(NEEDS_DRIVER, DeviceGet, int *handle, int ordinal)
{
    if (!handle)
        return STATUS_INVALID_VALUE;
    if (ordinal < 0 || ordinal >= platform_count(COMMON_VENDOR))
        return STATUS_INVALID_DEVICE;
    *handle = ordinal;
    return STATUS_SUCCESS;
}

COMMON(NEEDS_DRIVER, DeviceGetName, char *name, int size, int ordinal)
{
    const struct world_device *device;
    int error = find(size > 0 ? name : NULL, ordinal, &device);

    if (!error)
        snprintf(name, size, "%s", device->name);
    return error;
}

DRIVER(NEEDS_DRIVER, DeviceGetUuid, _v2, void *uuid, int ordinal)
{
    const struct world_device *device;
    int error = find(uuid, ordinal, &device);

    if (!error)
        memcpy(uuid, device->uuid, sizeof device->uuid);
    return error;
}

DRIVER(NEEDS_DRIVER, DeviceTotalMem, _v2, size_t *bytes, int ordinal)
{
    const struct world_device *device;
    int error = find(bytes, ordinal, &device);

    if (!error)
        *bytes = device->property[PROP_totalGlobalMem];
    return error;
}

COMMON(NEEDS_DRIVER, DeviceComputeCapability, int *major, int *minor, int ordinal)
{
    return device_attribute(COMMON_VENDOR, minor ? major : NULL, PROP_major, ordinal)
               ?: device_attribute(COMMON_VENDOR, minor, PROP_minor, ordinal);
}
