/* The gate. A call with no rule armed and nothing recorded takes no lock and makes no system call.
 */
#include "shims/core/gate.h"

#include "shims/core/inject.h"
#include "shims/core/process.h"
#include "shims/core/record.h"

typedef uintptr_t word;

/* Both ABIs let a function ignore words that it was passed, so two shapes fit every handler. */
static inline word invoke(const struct handler *handler, const word *a, unsigned count)
{
    typedef word narrow(word, word, word, word, word, word);
    typedef word wide(word, word, word, word, word, word, word, word, word, word, word, word, word,
                      word, word, word);

    if (count < API_MAX_WORDS)
        return ((narrow *)handler->function)(a[0], a[1], a[2], a[3], a[4], a[5]);
    return ((wide *)handler->function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9],
                                       a[10], a[11], a[12], a[13], a[14], a[15]);
}

static word refuse(const struct gate_request *request)
{
    if (request->row.role == API_ROLE_CALL) {
        int error = request->front->admit(NEEDS_DRIVER);
        if (error)
            return error;
    }
    this_world->functions[request->function].not_modelled = 1;
    this_world->any_not_modelled = 1;
    return request->row.role == API_ROLE_CALL ? api_not_supported(request->row.api) : 0;
}

static inline word serve(const struct gate_request *request)
{
    if (!request->handler)
        return refuse(request);
    int error = request->front->admit(request->handler->need);
    return error ? (word)error : invoke(request->handler, request->arguments, request->count);
}

/* The call enters the ring before it runs, so that one which crashes or hangs is there. Racing
 * threads may share an entry: the ring is a hint for people, and a locked add would cost as much as
 * the rest of a query. */
static inline struct world_call *enter_ring(const struct gate_request *request)
{
    uint64_t number = atomic_load_explicit(&this_world->call_count, memory_order_relaxed);
    struct world_call *call = &this_world->ring[number % WORLD_RING];

    atomic_store_explicit(&this_world->call_count, number + 1, memory_order_relaxed);
    record_arguments(call, request);
    return call;
}

static inline void finish(const struct gate_request *request, word result, bool injected)
{
    if (request->row.role == API_ROLE_CALL && request->front->finish)
        request->front->finish((int)result, injected);
}

static __attribute__((noinline)) word serve_watched(const struct gate_request *request)
{
    struct world_call *in_ring = enter_ring(request), own;
    const struct world_rule *rule = inject_match(request);
    uint32_t actions = rule ? rule->actions : 0;
    word result;

    record_arguments(&own, request);
    own.injected = actions;
    RECORD_STORE(in_ring->injected, own.injected);
    record_call_site(request);
    if (rule) {
        record_fault_stack();
        if (actions & WORLD_HANG)
            record_trace(&own, request);
        inject_wait(rule);
    }
    if (actions & WORLD_ERROR) {
        result = inject_error(rule, request);
    } else if (actions & WORLD_VALUE) {
        /* The handler fills the other outputs. */
        if (request->handler)
            serve(request);
        result = inject_value(rule, request);
    } else {
        result = serve(request);
    }
    finish(request, result, actions & WORLD_ERROR);
    record_result(in_ring, request, (int)result);
    record_result(&own, request, (int)result);
    record_trace(&own, request);
    return result;
}

word gate_call(const struct front *front, unsigned function, const struct handler *handler,
               const word *arguments, unsigned count, const void *caller)
{
    struct world *world = this_world ? this_world : core_world();
    const struct gate_request request = {front, handler,  arguments,
                                         count, function, api_function(function)};
    struct world_function *shared = &world->functions[function];

    atomic_fetch_add_explicit(&shared->calls, 1, memory_order_relaxed);
    /* Importing PyTorch registers 35,000 things, which would drown the trace. */
    if (request.row.role == API_ROLE_REGISTER && !shared->rules)
        return serve(&request);
    if (!atomic_load_explicit(&process_touched, memory_order_relaxed) &&
        request.row.role != API_ROLE_REGISTER) {
        process_touched = true;
        core_catch_crashes();
    }
    this_thread.caller = caller;
    this_thread.function = function;
    if (shared->rules || world->recording.trace_path[0] || world->recording.calls_path[0])
        return serve_watched(&request);

    struct world_call *call = enter_ring(&request);
    word result = serve(&request);
    finish(&request, result, false);
    record_result(call, &request, (int)result);
    return result;
}
