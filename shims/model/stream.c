/* Streams and events. */
#include "shims/model/stream.h"

#include <time.h>

#include "shims/model/memory.h"
#include "shims/model/process.h"

enum { PER_THREAD_STREAM = 2, NON_BLOCKING = 1, DISABLE_TIMING = 2, INTERPROCESS = 4 };

struct stream {
    struct handle handle;
    struct context *context;
    unsigned flags;
    int priority;
};

struct event {
    struct handle handle;
    struct context *context;
    unsigned flags;
    _Atomic int64_t recorded; /* nanoseconds, or 0 */
};

/* A default stream has no flags, priority or context of its own. */
static const struct stream *resolve(const struct stream *stream)
{
    static const struct stream standard = {.handle.kind = HANDLE_STREAM};

    return (uintptr_t)stream <= PER_THREAD_STREAM ? &standard : stream;
}

int stream_context(const struct stream *stream, struct context **context)
{
    if (!context)
        return STATUS_INVALID_VALUE;
    if (!handle_is(resolve(stream), HANDLE_STREAM))
        return STATUS_INVALID_HANDLE;
    *context = resolve(stream)->context ?: this_thread.admitted;
    return STATUS_SUCCESS;
}

int stream_check(const struct stream *stream)
{
    struct context *context;
    int error = stream_context(stream, &context);

    return error ?: context->active ? context_check(context) : STATUS_CONTEXT_DESTROYED;
}

static void priority_range(int *least, int *greatest)
{
    const struct world_device *device = context_device(this_thread.admitted);

    *least = device->vendor == WORLD_AMD;
    *greatest = device->vendor == WORLD_AMD || device->property[PROP_major] < 7 ? -1 : -5;
}

int stream_priority_range(int *least, int *greatest)
{
    int unwanted;

    priority_range(least ?: &unwanted, greatest ?: &unwanted);
    return STATUS_SUCCESS;
}

int stream_create(struct stream **stream, unsigned flags, int priority)
{
    int least, greatest;
    PROCESS_LOCKED;

    if (!stream || flags & ~NON_BLOCKING)
        return STATUS_INVALID_VALUE;
    struct stream *made = handle_new(HANDLE_STREAM);
    if (!made)
        return STATUS_OUT_OF_MEMORY;
    priority_range(&least, &greatest);
    made->context = this_thread.admitted;
    made->flags = flags;
    made->priority = priority > least ? least : priority < greatest ? greatest : priority;
    *stream = made;
    return STATUS_SUCCESS;
}

int stream_destroy(struct stream *stream)
{
    PROCESS_LOCKED;

    if (resolve(stream) != stream || !handle_is(stream, HANDLE_STREAM))
        return STATUS_INVALID_HANDLE;
    handle_free(stream);
    return STATUS_SUCCESS;
}

int stream_synchronize(const struct stream *stream)
{
    return stream_check(stream) ?: memory_synchronize();
}

static int answer(const struct stream *stream, int *out, int value)
{
    int error = out ? stream_check(stream) : STATUS_INVALID_VALUE;

    if (!error)
        *out = value;
    return error;
}

int stream_flags(const struct stream *stream, unsigned *flags)
{
    return answer(stream, (int *)flags, resolve(stream)->flags);
}

int stream_priority(const struct stream *stream, int *priority)
{
    return answer(stream, priority, resolve(stream)->priority);
}

int stream_ordinal(const struct stream *stream, int *ordinal)
{
    struct context *context;

    return stream_context(stream, &context) ?: answer(stream, ordinal, context->ordinal);
}

int stream_capture_status(const struct stream *stream, int *status)
{
    return answer(stream, status, 0);
}

int stream_id(const struct stream *stream, uint64_t *id)
{
    int error = id ? stream_check(stream) : STATUS_INVALID_VALUE;

    if (!error)
        *id = resolve(stream)->handle.id ?: this_thread.admitted->handle.id;
    return error;
}

int stream_exchange_capture_mode(int *mode)
{
    enum { RELAXED = 2 };

    if (!mode || *mode < 0 || *mode > RELAXED)
        return STATUS_INVALID_VALUE;
    int previous = this_thread.capture_mode;
    this_thread.capture_mode = *mode;
    *mode = previous;
    return STATUS_SUCCESS;
}

int stream_wait(const struct stream *stream, const struct event *event)
{
    return handle_is(event, HANDLE_EVENT) ? stream_check(stream) : STATUS_INVALID_HANDLE;
}

int stream_call(const struct stream *stream, void (*function)(void *), void *data)
{
    int error = function ? stream_check(stream) : STATUS_INVALID_VALUE;

    if (!error)
        function(data);
    return error;
}

int stream_callback(struct stream *stream, void (*function)(struct stream *, int, void *),
                    void *data)
{
    int error = function ? stream_check(stream) : STATUS_INVALID_VALUE;

    if (!error)
        function(stream, STATUS_SUCCESS, data);
    return error;
}

int event_create(struct event **event, unsigned flags)
{
    /* HIP keeps flags of its own in the top three bits. */
    unsigned known = this_thread.admitted->vendor == WORLD_AMD ? 0xe0000007 : 7;
    PROCESS_LOCKED;

    if (!event || flags & ~known || (flags & INTERPROCESS && !(flags & DISABLE_TIMING)))
        return STATUS_INVALID_VALUE;
    struct event *made = handle_new(HANDLE_EVENT);
    if (!made)
        return STATUS_OUT_OF_MEMORY;
    made->context = this_thread.admitted;
    made->flags = flags;
    *event = made;
    return STATUS_SUCCESS;
}

int event_destroy(struct event *event)
{
    PROCESS_LOCKED;

    if (!handle_is(event, HANDLE_EVENT))
        return STATUS_INVALID_HANDLE;
    handle_free(event);
    return STATUS_SUCCESS;
}

int event_record(struct event *event, const struct stream *stream)
{
    struct context *context;
    struct timespec now;
    int error = stream_context(stream, &context) ?: stream_check(stream);

    if (error || !handle_is(event, HANDLE_EVENT) || event->context != context)
        return error ?: STATUS_INVALID_HANDLE;
    clock_gettime(CLOCK_MONOTONIC, &now);
    event->recorded = now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
    return STATUS_SUCCESS;
}

int event_synchronize(const struct event *event)
{
    if (!handle_is(event, HANDLE_EVENT))
        return STATUS_INVALID_HANDLE;
    return context_check(event->context) ?: memory_synchronize();
}

static bool is_timed(const struct event *event)
{
    return handle_is(event, HANDLE_EVENT) && event->recorded && !(event->flags & DISABLE_TIMING);
}

int event_elapsed(float *milliseconds, const struct event *start, const struct event *end)
{
    if (!milliseconds)
        return STATUS_INVALID_VALUE;
    if (!is_timed(start) || !is_timed(end) || start->context != end->context)
        return STATUS_INVALID_HANDLE;
    *milliseconds = (float)(end->recorded - start->recorded) / 1e6F;
    return STATUS_SUCCESS;
}
