/* The gate's quick path, compiled into each front: a query that has already succeeded in this
 * process, and that no rule or fault can now touch, is only counted, run and put in the ring. */
#pragma once

#include "shims/gate/record.h"

enum quick_plan { QUICK_NO, QUICK_PLAIN, QUICK_WRITES_INT /* through its first argument */ };

/* By function id. Each front has its own, which the gate fills. */
extern __attribute__((visibility("hidden"))) _Atomic uint8_t quick_plans[FUNCTION_COUNT];

/* The world, once any call has a plan. NULL again in a forked child. */
extern CORE_EXPORT struct world *_Atomic quick_world;

static inline bool quick_applies(const struct world *world, unsigned function)
{
    return world && quick_plans[function] && !world->functions[function].armed && !world->is_unwell;
}

static inline __attribute__((always_inline)) int quick_call(const uintptr_t words[3],
                                                            struct world *world, unsigned function,
                                                            uintptr_t (*handler)(const uintptr_t *))
{
    const int *output = quick_plans[function] == QUICK_WRITES_INT ? (const int *)words[0] : NULL;
    struct world_call *call = record_next(world);

    atomic_fetch_add_explicit(&world->functions[function].calls, 1, memory_order_relaxed);
    record_start(call, function);
    RECORD_STORE(call->values[0], words[0]);
    RECORD_STORE(call->values[1], words[1]);
    RECORD_STORE(call->values[2], words[2]);
    int result = (int)handler(words);
    RECORD_STORE(call->result, result);
    RECORD_STORE(call->returned, 1);
    if (result && front.finish)
        front.finish(result);
    else if (!result && output)
        RECORD_STORE(call->values[0], *output);
    return result;
}
