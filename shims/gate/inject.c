/* Matches rules against calls, and carries out their actions. */
#include "shims/gate/inject.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "shims/model/platform.h"
#include "shims/model/process.h"

enum { GARBAGE = 0xa5 };

#define SCALAR_OUTPUTS (1U << API_OUT_INT | 1U << API_OUT_SIZE | 1U << API_OUT_POINTER)

/* The index of the first parameter whose kind is among the bits of `kinds`, or -1. */
static int find_parameter(const struct api_function *row, unsigned kinds)
{
    for (unsigned i = 0; i < row->parameter_count; i++)
        if (kinds & 1U << row->parameters[i].kind)
            return i;
    return -1;
}

/* A glob also covers functions that return a string or nothing, and those cannot fail. */
static bool can_act(const struct world_rule *rule, const struct api_function *row)
{
    bool returns_code = row->role == API_ROLE_CALL || row->role == API_ROLE_LAST_ERROR ||
                        (row->role == API_ROLE_TEXT && row->api == API_CUDA);

    if (rule->actions & WORLD_VALUE)
        return returns_code && find_parameter(row, SCALAR_OUTPUTS) >= 0;
    return returns_code || !(rule->actions & WORLD_ERROR);
}

static bool passes_filters(const struct world_rule *rule, const struct gate_request *request)
{
    int attribute = rule->attribute[request->row.api];

    if (attribute != -1) {
        int at = find_parameter(&request->row, 1U << API_ATTRIBUTE);
        if (at < 0 || (int)request->arguments[at] != attribute)
            return false;
    }
    if (rule->device < 0)
        return true;
    int at = find_parameter(&request->row, 1U << API_DEVICE);
    return request->front->gpu(at < 0 ? NULL : &request->arguments[at]) == rule->device;
}

static const struct world_rule *match_among(uint32_t candidates, const struct gate_request *request)
{
    const struct world_rule *winner = NULL;

    for (; candidates; candidates &= candidates - 1) {
        unsigned index = __builtin_ctz(candidates);
        const struct world_rule *rule = &this_world->faults.rules[index];

        if (!can_act(rule, &request->row) || !passes_filters(rule, request))
            continue;
        uint64_t number = atomic_fetch_add(&this_world->rule_matches[index], 1) + 1;
        if (winner || number < rule->first || number > rule->last)
            continue;
        winner = rule;
        this_world->rules_fired |= 1U << index;
        this_world->faults_fired++;
    }
    return winner;
}

const struct world_rule *inject_match(const struct gate_request *request)
{
    return match_among(this_world->functions[request->function].rules, request);
}

void inject_wait(const struct world_rule *rule)
{
    struct timespec left = {rule->delay_ns / 1000000000, rule->delay_ns % 1000000000};

    while (rule->actions & WORLD_HANG)
        pause();
    if (rule->actions & WORLD_DELAY)
        while (clock_nanosleep(CLOCK_MONOTONIC, 0, &left, &left) == EINTR)
            continue;
}

/* A text buffer's length is the integer after it, or else the one before it. */
static size_t text_size(const struct gate_request *request, int at)
{
    const int neighbours[] = {at + 1, at - 1};

    for (int n = 0; n < 2; n++) {
        int i = neighbours[n];

        if (i < 0 || i >= request->row.parameter_count)
            continue;
        unsigned kind = request->row.parameters[i].kind;
        if (kind == API_INT || kind == API_SIZE)
            return (int)request->arguments[i] > 0 ? (int)request->arguments[i] : 0;
    }
    return 0;
}

static size_t output_size(const struct gate_request *request, int at)
{
    switch (request->row.parameters[at].kind) {
    case API_OUT_INT:
        return sizeof(int);
    case API_OUT_SIZE:
    case API_OUT_POINTER:
        return sizeof(uint64_t);
    case API_OUT_STRUCT:
        return request->row.parameters[at].size;
    case API_OUT_TEXT:
        return text_size(request, at);
    default:
        return 0;
    }
}

int inject_error(const struct world_rule *rule, const struct gate_request *request)
{
    enum api api = request->row.api;
    int code = rule->error[api];
    struct api_error error;

    for (int i = 0; rule->actions & WORLD_POISON && i < request->row.parameter_count; i++)
        if (output_size(request, i) && request->arguments[i])
            memset((void *)request->arguments[i], GARBAGE, output_size(request, i));
    if (api_error_find(api, 0, code, &error) && error.sticky)
        platform_stick(api == API_HIP ? WORLD_AMD : WORLD_NVIDIA, code);
    return code;
}

int inject_value(const struct world_rule *rule, const struct gate_request *request)
{
    int at = find_parameter(&request->row, SCALAR_OUTPUTS);

    /* Both targets are little-endian, so an int is the value's first bytes. */
    if (request->arguments[at])
        memcpy((void *)request->arguments[at], &rule->value, output_size(request, at));
    return 0;
}

static int no_gpu(const uintptr_t *argument)
{
    (void)argument;
    return -1;
}

int inject_runtime_init(void)
{
    static const struct front driver = {.api = API_CUDA, .gpu = no_gpu};
    const uintptr_t flags[API_MAX_WORDS] = {0};

    if (!this_world->faults.rule_count)
        return 0;
    const struct gate_request request = {.front = &driver,
                                         .arguments = flags,
                                         .function = FUNCTION_cuInit,
                                         .row = api_function(FUNCTION_cuInit)};
    /* A glob over the runtime's own functions is about the calls that the program makes. */
    uint32_t rules = this_world->functions[FUNCTION_cuInit].rules &
                     ~this_world->functions[FUNCTION_cudaGetDeviceCount].rules;
    const struct world_rule *rule = match_among(rules, &request);

    if (!rule)
        return 0;
    inject_wait(rule);
    return rule->actions & WORLD_ERROR ? rule->error[API_CUDA] : 0;
}
