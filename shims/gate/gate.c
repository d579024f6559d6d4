/* The gate. A call with no rule armed and nothing recorded takes no lock and makes no system call.
 */
#include "shims/gate/gate.h"

#include <pthread.h>

#include "shims/gate/crash.h"
#include "shims/gate/inject.h"
#include "shims/gate/quick.h"
#include "shims/world/call.h"

typedef uintptr_t word;

PROCESS_HOT struct world *_Atomic quick_world;

/* Kept small: it is initial-exec TLS, of which a dlopen'ed library gets little. */
static __thread struct {
    const void *caller;
    const word *arguments;
    bool is_aside;
} in_progress;
__thread unsigned this_call;

static int admit(const struct gate_request *request, enum need need)
{
    return request->front->admit ? request->front->admit(need) : 0;
}

/* A library's "name this error" needs no handler. Callers print what it gives without a look. */
static bool name_error(const struct gate_request *request, word *result)
{
    const struct api_function *row = &request->row;
    struct api_error error = {.name = "unknown error"};

    if (!api_names_errors(row))
        return false;
    bool is_known = api_error_find(row->api, 0, (int)request->arguments[0], &error);
    if (!row->returns_code)
        *result = (word)error.name;
    else if (is_known && request->arguments[1])
        *(const char **)request->arguments[1] = error.name;
    else
        *result = library_code(row->api, STATUS_INVALID_VALUE);
    return true;
}

static word refuse(const struct gate_request *request)
{
    word named = 0;

    if (name_error(request, &named))
        return named;
    int error = request->row.returns_code ? admit(request, NEEDS_DRIVER) : 0;

    if (error)
        return error;
    this_world->functions[request->function].not_modelled = 1;
    this_world->any_not_modelled = 1;
    return request->row.returns_code ? library_code(request->row.api, STATUS_NOT_SUPPORTED) : 0;
}

/* The rows may change arguments, and the trace must show the program's own. */
static word serve_amended(const struct gate_request *request)
{
    const struct handler *handler = request->handler;
    word words[request->row.parameter_count + 1];

    for (unsigned i = 0; i < request->row.parameter_count; i++)
        words[i] = request->arguments[i];
    int result = request->front->amend(STAGE_EARLY, handler, words, 0);
    if (result != GO_ON || (result = admit(request, handler->need)))
        return result;
    result = request->front->amend(STAGE_BEFORE, handler, words, 0);
    if (result == GO_ON)
        result = (int)handler->function(words);
    int amended = request->front->amend(STAGE_AFTER, handler, words, result);
    return amended == GO_ON ? result : amended;
}

static inline word serve(const struct gate_request *request)
{
    if (!request->handler)
        return refuse(request);
    if (request->front->amend && request->row.returns_code)
        return serve_amended(request);
    int error = request->row.returns_code ? admit(request, request->handler->need) : 0;
    return error ? (word)error : request->handler->function(request->arguments);
}

static word serve_watched(const struct gate_request *request)
{
    uint64_t number = record_number(this_world);
    struct world_call *call = &this_world->ring[number % WORLD_RING];
    bool is_first = false;
    word result;

    record_arguments(call, request);
    const struct world_effect effect = inject_match(request, -1, &is_first);
    struct world_call *lasting =
        is_first ? record_injection(request, number, effect.actions) : NULL;

    record_call_site(request);
    if (effect.actions) {
        RECORD_STORE(call->injected, effect.actions);
        record_fault_stack(request);
        if (effect.actions & WORLD_HANG)
            record_trace(request, effect.actions, NULL);
        inject_wait(&effect);
    }
    if (effect.actions & WORLD_ERROR) {
        result = inject_error(&effect, request);
    } else if (effect.actions & WORLD_VALUE && request->row.returns_size) {
        result = effect.value;
    } else if (effect.actions & WORLD_VALUE) {
        /* The handler fills the other outputs. */
        if (request->handler)
            serve(request);
        result = inject_value(&effect, request);
    } else {
        result = serve(request);
    }
    if (result && request->row.returns_code && request->front->renumber)
        result = request->front->renumber((int)result);
    if (request->row.role == API_ROLE_CALL && request->front->finish)
        request->front->finish((int)result);
    record_result(call, request, (int)result);
    if (lasting)
        record_result(lasting, request, (int)result);
    record_trace(request, effect.actions, &(int){(int)result});
    return result;
}

static enum quick_plan plan_of(const struct gate_request *request)
{
    const struct api_function *row = &request->row;
    enum quick_plan plan = QUICK_PLAIN;

    if (!request->front->plans || !request->handler || !request->handler->quickly ||
        row->role != API_ROLE_CALL || this_world->recording.trace_path[0] ||
        this_world->recording.calls_path[0])
        return QUICK_NO;
    for (unsigned i = 0; i < row->parameter_count; i++) {
        unsigned kind = row->parameters[i].kind;

        if (API_NARROW_OUTPUTS & 1U << kind && i == 0)
            plan = QUICK_WRITES_INT;
        else if (API_SCALAR_OUTPUTS & 1U << kind)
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

static void forget_plans(void)
{
    if (quick_world)
        quick_world = NULL;
}

__attribute__((constructor)) static void start(void)
{
    pthread_atfork(NULL, NULL, forget_plans);
}

/* For --compute, whose own questions to PyTorch are not the program's calls. While a thread is set
 * aside its calls meet no rule, and are not traced. */
CORE_EXPORT void gate_set_aside(bool is_aside);
void gate_set_aside(bool is_aside)
{
    in_progress.is_aside = is_aside;
}

static word serve_aside(const struct gate_request *request)
{
    in_progress.caller = request->caller;
    in_progress.arguments = request->arguments;
    this_call = request->function;
    return serve(request);
}

/* The preload's. The process may come back from it as a copy, in another world. */
__attribute__((weak, visibility("default"))) void gpufault_before_first_call(void);

word gate_call(const struct front *front, unsigned function, const struct handler *handler,
               const word *words, const void *caller)
{
    PROCESS_HOT static atomic_bool is_touched;
    struct world_function *shared = &core_world()->functions[function];
    const struct gate_request request = {front, handler, words, function, api_function(function),
                                         caller};

    if (request.row.role != API_ROLE_REGISTER && !is_touched) {
        is_touched = true;
        crash_catch();
        if (gpufault_before_first_call && this_world->recording.warmth)
            gpufault_before_first_call();
    }
    if (in_progress.is_aside)
        return serve_aside(&request);
    uint64_t earlier = atomic_fetch_add_explicit(&shared->calls, 1, memory_order_relaxed);

    /* Importing PyTorch registers 35,000 things, which would drown the trace. */
    if (request.row.role == API_ROLE_REGISTER && !shared->armed)
        return serve(&request);
    in_progress.caller = caller;
    in_progress.arguments = words;
    this_call = function;
    word result = serve_watched(&request);
    /* A case that makes each call once is spared the plans' page. */
    if (earlier && !result && !shared->armed)
        make_plan(&request);
    return result;
}

int gate_implied_call(unsigned function, unsigned unless)
{
    static const struct front nobody;
    static const word zeros[UINT8_MAX];

    if (!world_faults(this_world)->rule_count)
        return 0;
    const struct gate_request request = {
        &nobody, NULL, zeros, function, api_function(function), in_progress.caller};
    bool is_first = false;
    const struct world_effect effect = inject_match(&request, (int)unless, &is_first);
    int error = effect.actions & WORLD_ERROR ? effect.error : 0;
    struct world_call *call = NULL;

    if (is_first) {
        call = record_injection(&request, record_number(this_world), effect.actions);
        record_fault_stack(&request);
    }
    inject_wait(&effect);
    if (call)
        record_result(call, &request, error);
    return error;
}

unsigned gate_function(void)
{
    return this_call;
}

const word *gate_arguments(void)
{
    return in_progress.arguments;
}

const void *gate_caller(void)
{
    return in_progress.caller;
}
