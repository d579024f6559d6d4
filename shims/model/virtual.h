/* Virtual memory management. Functions return an enum status. */
#pragma once

#include "shims/model/memory.h"

enum { VIRTUAL_GRANULE = 2 << 20 };

struct physical;

/* The start of both vendors' allocation properties, and of their pool properties. */
struct virtual_properties {
    int type, handle_types, location_type, ordinal;
};

CORE_EXPORT int virtual_granularity(enum world_vendor vendor, size_t *granularity,
                                    const struct virtual_properties *properties);
CORE_EXPORT int virtual_create(enum world_vendor vendor, struct physical **physical, size_t size,
                               const struct virtual_properties *properties);
CORE_EXPORT int virtual_release(struct physical *physical);
CORE_EXPORT int virtual_retain(struct physical **physical, const void *address);
CORE_EXPORT int virtual_reserve(void **address, size_t size, size_t alignment);
CORE_EXPORT int virtual_unreserve(void *address, size_t size);
CORE_EXPORT int virtual_map(void *address, size_t size, size_t offset, struct physical *physical);
CORE_EXPORT int virtual_unmap(void *address, size_t size);

/* Succeeds if the whole range is mapped. Access rights themselves are not enforced. */
CORE_EXPORT int virtual_set_access(const void *address, size_t size);
