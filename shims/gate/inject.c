/* Matches rules against calls, and carries out their actions. */
#include "shims/gate/inject.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "shims/gate/rank.h"
#include "shims/world/faults.h"

enum { GARBAGE = 0xa5 };

/* A glob also covers functions that return a string or nothing, and those cannot fail. */
static bool can_act(uint32_t actions, const struct api_function *row)
{
    if (actions & WORLD_VALUE)
        return row->returns_size ||
               (row->returns_code && api_find_parameter(row, API_SCALAR_OUTPUTS) >= 0);
    return row->returns_code || !(actions & WORLD_ERROR);
}

static bool passes_filters(const struct world_rule *rule, const struct gate_request *request)
{
    if (rule->attribute != -1) {
        int at = api_find_parameter(&request->row, 1U << API_ATTRIBUTE);
        if (at < 0 || (int)request->arguments[at] != rule->attribute)
            return false;
    }
    if (rule->rank >= 0 && rank_of_call(request->front) != rule->rank)
        return false;
    if (rule->device < 0)
        return true;
    int at = api_find_parameter(&request->row, API_DEVICES);
    return request->front->gpu &&
           request->front->gpu(at < 0 ? NULL : &request->arguments[at]) == rule->device;
}

/* Returns whether the answer holds, which it may not if the rules were replaced meanwhile. */
static bool match(const struct gate_request *request, int unless, struct world_effect *winner,
                  bool *is_first)
{
    uint32_t generation = this_world->generation;
    const struct world_faults *faults = &this_world->faults[generation % 2];

    for (unsigned index = 0; index < world_rule_count(faults); index++) {
        const struct world_rule *rule = &faults->rules[index];
        const struct world_effect effect = rule->effect;

        if (!world_rule_names(rule, request->function) ||
            (unless >= 0 && world_rule_names(rule, unless)) ||
            !can_act(effect.actions, &request->row) || !passes_filters(rule, request))
            continue;
        enum world_tally tally = world_tally(this_world, generation, index, !winner->actions);
        *is_first |= tally == WORLD_FIRED;
        if (tally == WORLD_FIRED || tally == WORLD_FIRED_AGAIN)
            *winner = effect;
        else if (tally == WORLD_REPLACED)
            break;
    }
    atomic_thread_fence(memory_order_acquire);
    return winner->actions || generation == this_world->generation;
}

struct world_effect inject_match(const struct gate_request *request, int unless, bool *is_first)
{
    struct world_effect winner = {0};

    while (this_world->functions[request->function].armed &&
           !match(request, unless, &winner, is_first))
        continue;
    return winner;
}

void inject_wait(const struct world_effect *effect)
{
    struct timespec left = {effect->delay_ns / 1000000000, effect->delay_ns % 1000000000};

    while (effect->actions & WORLD_HANG)
        pause();
    if (effect->actions & WORLD_DELAY)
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
    case API_OUT_UNSIGNED:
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

int inject_error(const struct world_effect *effect, const struct gate_request *request)
{
    struct api_error error;

    for (int i = 0; effect->actions & WORLD_POISON && i < request->row.parameter_count; i++)
        if (output_size(request, i) && request->arguments[i])
            memset((void *)request->arguments[i], GARBAGE, output_size(request, i));
    if (request->front->stick && api_error_find(request->row.api, 0, effect->error, &error) &&
        error.sticky)
        request->front->stick(effect->error);
    return effect->error;
}

int inject_value(const struct world_effect *effect, const struct gate_request *request)
{
    int at = api_find_parameter(&request->row, API_SCALAR_OUTPUTS);
    int64_t value = api_fit_output(request->row.parameters[at].kind, effect->value);
    char text[WORLD_TEXT];

    if (value != effect->value) {
        snprintf(text, sizeof text,
                 "value=%" PRId64 " does not fit the 32-bit result of %s, which got %" PRId64,
                 effect->value, request->row.name, value);
        world_note(this_world, WORLD_NOTE_WARNING, text);
    }
    /* Both targets are little-endian, so an int is the value's first bytes. */
    if (request->arguments[at])
        memcpy((void *)request->arguments[at], &value, output_size(request, at));
    return 0;
}
