/* Memory pools. A pool keeps its settings, and holds no memory back. Functions return an enum
 * status. */
#pragma once

#include "shims/model/virtual.h"

struct pool;

CORE_EXPORT int pool_default(enum world_vendor vendor, struct pool **pool, int ordinal);
CORE_EXPORT int pool_current(enum world_vendor vendor, struct pool **pool, int ordinal);
CORE_EXPORT int pool_choose(int ordinal, struct pool *pool);
CORE_EXPORT int pool_create(enum world_vendor vendor, struct pool **pool,
                            const struct virtual_properties *properties);
CORE_EXPORT int pool_destroy(struct pool *pool);
CORE_EXPORT int pool_check(const struct pool *pool);
CORE_EXPORT int pool_get_attribute(const struct pool *pool, int attribute, void *value);
CORE_EXPORT int pool_set_attribute(struct pool *pool, int attribute, const void *value);

/* For the model itself, of a valid pool. */
int pool_allocate(void **pointer, size_t size, const struct pool *pool);
