/* The gate. A call with no rule armed and nothing recorded takes no lock and makes no system call.
 */
#include "shims/gate/gate.h"

#include "shims/gate/inject.h"
#include "shims/gate/quick.h"
#include "shims/model/process.h"

typedef uintptr_t word;

PROCESS_HOT struct world *_Atomic quick_world;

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

static word serve_watched(const struct gate_request *request)
{
    struct world_call *in_ring = record_next(this_world), own;
    record_arguments(in_ring, request->function, request->arguments);
    const struct world_rule *rule = inject_match(request);
    uint32_t actions = rule ? rule->actions : 0;
    word result;

    record_arguments(&own, request->function, request->arguments);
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
    if (request->row.role == API_ROLE_CALL && request->front->finish)
        request->front->finish((int)result);
    record_result(in_ring, request, (int)result);
    record_result(&own, request, (int)result);
    record_trace(&own, request);
    return result;
}

static enum quick_plan plan_of(const struct gate_request *request)
{
    const struct api_function *row = &request->row;
    enum quick_plan plan = QUICK_PLAIN;

    if (!request->front->plans || !request->handler || request->handler->need != NEEDS_DRIVER ||
        row->role != API_ROLE_CALL || row->parameter_count > 3 ||
        this_world->recording.trace_path[0] || this_world->recording.calls_path[0])
        return QUICK_NO;
    for (unsigned i = 0; i < row->parameter_count; i++) {
        unsigned kind = row->parameters[i].kind;

        if (kind == API_OUT_INT && i == 0)
            plan = QUICK_WRITES_INT;
        else if (kind == API_OUT_INT || kind == API_OUT_SIZE || kind == API_OUT_POINTER)
            return QUICK_NO;
    }
    return plan;
}

/* Not in a child forked after the plans were made, to which they may not apply. */
static void make_plan(const struct gate_request *request)
{
    static atomic_bool made_any;
    enum quick_plan plan = plan_of(request);

    if (!plan)
        return;
    request->front->plans[request->function] = plan;
    if (!made_any && !atomic_exchange(&made_any, true))
        quick_world = this_world;
}

word gate_call(const struct front *front, unsigned function, const struct handler *handler,
               const word *arguments, unsigned count, const void *caller)
{
    struct world_function *shared = &core_world()->functions[function];
    const struct gate_request request = {front, handler,  arguments,
                                         count, function, api_function(function)};
    uint64_t earlier = atomic_fetch_add_explicit(&shared->calls, 1, memory_order_relaxed);

    /* Importing PyTorch registers 35,000 things, which would drown the trace. */
    if (request.row.role == API_ROLE_REGISTER && !shared->rules)
        return serve(&request);
    if (request.row.role != API_ROLE_REGISTER && !process_touched) {
        process_touched = true;
        core_catch_crashes();
    }
    this_thread.caller = caller;
    this_thread.function = function;
    word result = serve_watched(&request);
    /* A case that makes each call once is spared the plans' page. */
    if (earlier && !result && !shared->rules)
        make_plan(&request);
    return result;
}
