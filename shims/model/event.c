/* Keeps events, and the times at which they were recorded. */
#include "shims/model/event.h"

#include <time.h>

#include "shims/model/memory.h"
#include "shims/model/process.h"

enum { DISABLE_TIMING = 2, INTERPROCESS = 4 };

struct event {
    struct handle handle;
    struct context *context;
    unsigned flags;
    _Atomic int64_t recorded; /* nanoseconds, or 0 */
};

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

int event_record(struct event *event, const struct context *context)
{
    struct timespec now;

    if (!handle_is(event, HANDLE_EVENT) || event->context != context)
        return STATUS_INVALID_HANDLE;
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
