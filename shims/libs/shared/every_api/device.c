/* Bus ids, peers and memory pools. */
#include "shims/model/device.h"

#include "shims/libs/shared/names.h"
#include "shims/model/pool.h"

FAKE(NEEDS_DRIVER, EVERY(cudaDeviceGetPCIBusId, cuDeviceGetPCIBusId, hipDeviceGetPCIBusId),
     char *out, int size, int ordinal)
{
    return device_bus_id(FRONT_VENDOR, out, size, ordinal);
}

FAKE(NEEDS_DRIVER, EVERY(cudaDeviceGetByPCIBusId, cuDeviceGetByPCIBusId, hipDeviceGetByPCIBusId),
     int *ordinal, const char *bus_id)
{
    return device_by_bus_id(FRONT_VENDOR, ordinal, bus_id);
}

FAKE(NEEDS_DRIVER, EVERY(cudaDeviceCanAccessPeer, cuDeviceCanAccessPeer, hipDeviceCanAccessPeer),
     int *can, int ordinal, int peer)
{
    return device_can_access_peer(FRONT_VENDOR, can, ordinal, peer);
}

FAKE(NEEDS_DRIVER,
     EVERY(cudaDeviceGetP2PAttribute, cuDeviceGetP2PAttribute, hipDeviceGetP2PAttribute),
     int *value, int attribute, int ordinal, int peer)
{
    return device_peer_attribute(FRONT_VENDOR, value, attribute, ordinal, peer);
}

FAKE(NEEDS_DRIVER,
     EVERY(cudaDeviceGetDefaultMemPool, cuDeviceGetDefaultMemPool, hipDeviceGetDefaultMemPool),
     struct pool **pool, int ordinal)
{
    return pool_default(FRONT_VENDOR, pool, ordinal);
}

FAKE(NEEDS_DRIVER, EVERY(cudaDeviceGetMemPool, cuDeviceGetMemPool, hipDeviceGetMemPool),
     struct pool **pool, int ordinal)
{
    return pool_current(FRONT_VENDOR, pool, ordinal);
}

FAKE(NEEDS_DRIVER, EVERY(cudaMemPoolCreate, cuMemPoolCreate, hipMemPoolCreate), struct pool **pool,
     const struct virtual_properties *properties)
{
    return pool_create(FRONT_VENDOR, pool, properties);
}

FAKE(NEEDS_DRIVER, EVERY(cudaDeviceSetMemPool, cuDeviceSetMemPool, hipDeviceSetMemPool),
     int ordinal, struct pool *pool)
{
    return pool_choose(ordinal, pool);
}

FAKE(NEEDS_DRIVER, EVERY(cudaMemPoolDestroy, cuMemPoolDestroy, hipMemPoolDestroy),
     struct pool *pool)
{
    return pool_destroy(pool);
}

FAKE(NEEDS_DRIVER, EVERY(cudaMemPoolGetAttribute, cuMemPoolGetAttribute, hipMemPoolGetAttribute),
     const struct pool *pool, int attribute, void *value)
{
    return pool_get_attribute(pool, attribute, value);
}

FAKE(NEEDS_DRIVER, EVERY(cudaMemPoolSetAttribute, cuMemPoolSetAttribute, hipMemPoolSetAttribute),
     struct pool *pool, int attribute, const void *value)
{
    return pool_set_attribute(pool, attribute, value);
}

FAKE(NEEDS_DRIVER, EVERY(cudaMemPoolSetAccess, cuMemPoolSetAccess, hipMemPoolSetAccess),
     const struct pool *pool, UNUSED const void *rights, UNUSED size_t count)
{
    return pool_check(pool);
}

FAKE(NEEDS_DRIVER, EVERY(cudaMemPoolTrimTo, cuMemPoolTrimTo, hipMemPoolTrimTo),
     const struct pool *pool, UNUSED size_t kept)
{
    return pool_check(pool);
}
