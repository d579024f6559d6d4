/* Joins a stand-in to the model. */
#include "shims/libs/shared/stand_in/stand_in.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* The runtime inside a real library calls cuInit as it starts, so a rule on that reaches it. */
static int call_cuInit(void)
{
    return gate_implied_call(FUNCTION_cuInit, gate_function());
}

int stand_in_admit(enum need need)
{
    if (need == NEEDS_NOTHING)
        return STATUS_SUCCESS;
    int error = platform_init(FRONT_VENDOR, stand_in_is_of(WORLD_NVIDIA) ? call_cuInit : NULL);
    return error || need == NEEDS_DRIVER ? error : context_admit(FRONT_VENDOR, true);
}

int stand_in_front(enum need need, int oldest_driver, int no_gpu, int no_context)
{
    if (need == NEEDS_NOTHING)
        return STATUS_SUCCESS;
    if (core_faults()->states.init_error[FRONT_API])
        return core_faults()->states.init_error[FRONT_API];
    if ((oldest_driver && platform_cuda_driver() < oldest_driver) || stand_in_admit(NEEDS_DRIVER))
        return no_gpu;
    return need == NEEDS_CONTEXT && stand_in_admit(need) ? no_context : STATUS_SUCCESS;
}

int stand_in_gpu(const uintptr_t *argument)
{
    return context_gpu(FRONT_VENDOR, argument);
}

const struct world_device *stand_in_device(void)
{
    const struct world_device *device = NULL;

    platform_device(FRONT_VENDOR, context_admitted()->ordinal, &device);
    return device;
}

int stand_in_capability(void)
{
    const struct world_device *device = stand_in_device();

    return device ? world_capability(device) : 0;
}

static const struct version_source *_Atomic version_source;
static struct version version;

static void find_version(void)
{
    char text[2 * WORLD_TEXT];

    if (installed_version(front_replaced, version_source, &version))
        return;
    version = version_source->otherwise;
    snprintf(text, sizeof text,
             "neither the name of %.100s nor a %s beside it tells its version, so it is taken "
             "for %d.%d.%d",
             basename(front_replaced), version_source->header, version.major, version.minor,
             version.patch);
    world_note(core_world(), WORLD_NOTE_WARNING, text);
}

struct version stand_in_version(const struct version_source *source)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (stand_in_is_of(WORLD_AMD))
        return source->otherwise;
    version_source = source;
    pthread_once(&once, find_version);
    return version;
}

bool stand_in_property(struct version of, int property, int *value)
{
    if (!value || property < 0 || property > 2)
        return false;
    *value = (const int[]){of.major, of.minor, of.patch}[property];
    return true;
}

int stand_in_skip(const struct stream *stream, const struct effect *effect)
{
    const struct api_function row = api_function(gate_function());
    const struct routine routine = {row.name, gate_arguments(), row.parameter_count,
                                    effect ? *effect : (struct effect){0}};

    return work_routine(stream, &routine);
}

struct output {
    void *address;
    const char *routine;
};

static int reach(void *data)
{
    const struct output *output = data;
    struct effect_run run = {.size = 1};

    memccpy(run.skipped, output->routine, '\0', sizeof run.skipped - 1);
    if (effect_store(output->address, NULL, &run))
        platform_stick(FRONT_VENDOR, STATUS_ILLEGAL_ADDRESS);
    return STATUS_SUCCESS;
}

int stand_in_skip_into(const struct stream *stream, void *address)
{
    struct output output = {address, api_function(gate_function()).name};

    return stand_in_skip(stream, &(struct effect){reach, &output, sizeof output});
}
