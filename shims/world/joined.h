/* The world that this process has joined. It lives in the core, the one private library behind
 * every fake, which holds the gate and the model. */
#pragma once

#include "shims/world/world.h"

/* The loader sees each export as gpufault_NAME. A program has one namespace, and may well have a
 * `device_properties` or a `stream_create` of its own. */
#include "tables/core_names.h"
#define CORE_EXPORT __attribute__((visibility("default")))
#define CORE_HIDDEN __attribute__((visibility("hidden")))

/* Marks what a process's first GPU call touches. Together it is one page for a fork to copy. */
#define PROCESS_HOT __attribute__((section(".data.hot")))

/* Outside gpufault, a machine with no GPU and no driver. */
CORE_EXPORT struct world *core_world(void);

/* The same for the core itself, once a call has passed the gate. */
extern CORE_HIDDEN struct world *this_world;

static inline const struct world_faults *core_faults(void)
{
    return world_faults(core_world());
}
