/* Bus ids, peers and memory pools. */
#include "shims/model/device.h"

#include "shims/libs/shared/every_api/common.h"
#include "shims/model/virtual.h"

COMMON(NEEDS_DRIVER, DeviceGetPCIBusId, char *out, int size, int ordinal)
{
    return device_bus_id(COMMON_VENDOR, out, size, ordinal);
}

COMMON(NEEDS_DRIVER, DeviceGetByPCIBusId, int *ordinal, const char *bus_id)
{
    return device_by_bus_id(COMMON_VENDOR, ordinal, bus_id);
}

COMMON(NEEDS_DRIVER, DeviceCanAccessPeer, int *can, int ordinal, int peer)
{
    return device_can_access_peer(COMMON_VENDOR, can, ordinal, peer);
}

COMMON(NEEDS_DRIVER, DeviceGetP2PAttribute, int *value, int attribute, int ordinal, int peer)
{
    return device_peer_attribute(COMMON_VENDOR, value, attribute, ordinal, peer);
}

COMMON(NEEDS_DRIVER, DeviceGetDefaultMemPool, struct pool **pool, int ordinal)
{
    return pool_default(COMMON_VENDOR, pool, ordinal);
}

COMMON(NEEDS_DRIVER, DeviceGetMemPool, struct pool **pool, int ordinal)
{
    return pool_current(COMMON_VENDOR, pool, ordinal);
}

COMMON(NEEDS_DRIVER, MemPoolCreate, struct pool **pool, const struct virtual_properties *properties)
{
    return pool_create(COMMON_VENDOR, pool, properties);
}

COMMON_AS(NEEDS_DRIVER, DeviceSetMemPool, pool_choose);
COMMON_AS(NEEDS_DRIVER, MemPoolDestroy, pool_destroy);
COMMON_AS(NEEDS_DRIVER, MemPoolGetAttribute, pool_get_attribute);
COMMON_AS(NEEDS_DRIVER, MemPoolSetAttribute, pool_set_attribute);
COMMON_AS(NEEDS_DRIVER, MemPoolSetAccess, pool_check);
COMMON_AS(NEEDS_DRIVER, MemPoolTrimTo, pool_check);
