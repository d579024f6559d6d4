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
static inline uint64_t record_number(struct world *world)
{
    uint64_t number = atomic_load_explicit(&world->call_count, memory_order_relaxed);

    atomic_store_explicit(&world->call_count, number + 1, memory_order_relaxed);
    return number;
}

static inline struct world_call *record_next(struct world *world)
{
    return &world->ring[record_number(world) % WORLD_RING];
}

static inline void record_start(struct world_call *call, unsigned function)
{
    RECORD_STORE(call->function, function);
    RECORD_STORE(call->injected, 0);
    RECORD_STORE(call->returned, 0);
}

static inline void record_arguments(struct world_call *call, const struct gate_request *request)
{
    record_start(call, request->function);
    for (unsigned i = 0; i < record_value_count(request); i++)
        RECORD_STORE(call->values[i], request->arguments[i]);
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

        if (API_SCALAR_OUTPUTS & 1U << kind && request->arguments[i])
            RECORD_STORE(call->values[i], world_output(kind, request->arguments[i]));
    }
}

/* For the first call on which a rule fires: an entry that outlasts the ring's. */
struct world_call *record_injection(const struct gate_request *request, uint64_t number,
                                    unsigned actions);

/* Each does nothing unless world->recording asks for it. `result` is NULL if the call hangs. */
void record_trace(const struct gate_request *request, unsigned injected, const int *result);
void record_call_site(const struct gate_request *request);
void record_fault_stack(const struct gate_request *request);
