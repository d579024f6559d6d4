/* Contexts: each device's primary one, created ones, and which is current in each thread.
 * Functions return an enum status. Those without a vendor or a context work on the one that
 * context_admit() accepted for the call in progress. */
#pragma once

#include "shims/model/handle.h"
#include "shims/model/platform.h"

enum { CONTEXT_LIMITS = 7 };

struct context {
    struct handle handle;
    uint8_t vendor, ordinal, cache_config;
    bool primary;
    atomic_bool active;
    atomic_bool adopted; /* by a runtime */
    int retains;
    unsigned flags;
    uint64_t peers; /* a bit for each ordinal */
    size_t limits[CONTEXT_LIMITS];
};

/* Accepts the thread's context for this call. A runtime starts the primary one if it must. */
CORE_EXPORT int context_admit(enum world_vendor vendor, bool by_runtime);
CORE_EXPORT struct context *context_admitted(void);

/* Accepts a device's primary context instead, active or not, for a call that names its device. */
CORE_EXPORT int context_admit_device(enum world_vendor vendor, int ordinal);

/* The error that work in this context meets: a sticky one, or its GPU's fault. */
CORE_EXPORT int context_check(const struct context *context);

CORE_EXPORT struct context *context_current(enum world_vendor vendor);

/* The runtime's current device, which needs no context. */
CORE_EXPORT int context_ordinal(enum world_vendor vendor);

/* What a front's gpu() answers. */
CORE_EXPORT int context_gpu(enum world_vendor vendor, const uintptr_t *argument);

/* Finds a device's primary context, active or not. */
CORE_EXPORT int context_primary(enum world_vendor vendor, int ordinal, struct context **context);
CORE_EXPORT int context_activate(struct context *context);

/* Activates a primary context for a runtime, which holds one reference from then on. */
CORE_EXPORT int context_adopt(struct context *context);
CORE_EXPORT int context_retain(enum world_vendor vendor, struct context **context, int ordinal);

CORE_EXPORT int context_set_current(enum world_vendor vendor, struct context *context);
CORE_EXPORT int context_push(struct context *context);
CORE_EXPORT int context_pop(enum world_vendor vendor, struct context **context);

/* Sets the flags of a device's primary context. */
CORE_EXPORT int context_set_flags(enum world_vendor vendor, int ordinal, unsigned flags);

CORE_EXPORT int context_get_limit(size_t *value, int limit);
CORE_EXPORT int context_set_limit(int limit, size_t value);
CORE_EXPORT int context_get_cache_config(int *config);
CORE_EXPORT int context_set_cache_config(int config);
CORE_EXPORT int context_enable_peer(int peer, unsigned flags);
CORE_EXPORT int context_disable_peer(int peer);

/* For the model itself. context_new needs the process lock, and gives NULL without memory. */
struct context *context_new(enum world_vendor vendor, int ordinal, bool primary);
const struct world_device *context_device(const struct context *context);
