/* What a call leaves behind: its ring entry and, when asked, a trace line, call site and stack. */
#pragma once

#include "shims/gate/request.h"

/* Threads share ring entries without a lock. */
#define RECORD_STORE(field, value) __atomic_store_n(&(field), (value), __ATOMIC_RELAXED)

static inline unsigned record_value_count(const struct gate_request *request)
{
    unsigned count = request->row.parameter_count;

    return count < WORLD_CALL_VALUES ? count : WORLD_CALL_VALUES;
}

/* A call enters the ring before it runs, so that one which crashes or hangs is there. Racing
 * threads may share an entry: the ring is a hint for people. */
static inline struct world_call *record_next(struct world *world)
{
    uint64_t number = atomic_load_explicit(&world->call_count, memory_order_relaxed);

    atomic_store_explicit(&world->call_count, number + 1, memory_order_relaxed);
    return &world->ring[number % WORLD_RING];
}

static inline void record_start(struct world_call *call, unsigned function)
{
    RECORD_STORE(call->function, function);
    RECORD_STORE(call->injected, 0);
    RECORD_STORE(call->returned, 0);
}

static inline void record_arguments(struct world_call *call, unsigned function,
                                    const uintptr_t arguments[WORLD_CALL_VALUES])
{
    record_start(call, function);
    for (unsigned i = 0; i < WORLD_CALL_VALUES; i++)
        RECORD_STORE(call->values[i], arguments[i]);
}

static inline void record_result(struct world_call *call, const struct gate_request *request,
                                 int result)
{
    RECORD_STORE(call->result, result);
    RECORD_STORE(call->returned, 1);
    if (request->row.role != API_ROLE_CALL || result != 0)
        return;
    for (unsigned i = 0; i < record_value_count(request); i++) {
        unsigned kind = request->row.parameters[i].kind;
        const void *output = (const void *)request->arguments[i];

        if (kind == API_OUT_INT && output)
            RECORD_STORE(call->values[i], *(const int *)output);
        else if ((kind == API_OUT_SIZE || kind == API_OUT_POINTER) && output)
            RECORD_STORE(call->values[i], *(const uint64_t *)output);
    }
}

/* Each does nothing unless world->recording asks for it. */
void record_trace(const struct world_call *call, const struct gate_request *request);
void record_call_site(const struct gate_request *request);
void record_fault_stack(void);
