/* The ways to make a stream or an event that only the runtimes have. */
#include "shims/libs/shared/runtime_api/runtime.h"

RUNTIME(NEEDS_CONTEXT, StreamCreate, struct stream **stream)
{
    return stream_create(stream, 0, 0);
}

RUNTIME(NEEDS_CONTEXT, StreamCreateWithFlags, struct stream **stream, unsigned flags)
{
    return stream_create(stream, flags, 0);
}

RUNTIME(NEEDS_CONTEXT, EventCreate, struct event **event)
{
    return event_create(event, 0);
}

RUNTIME_AS(NEEDS_CONTEXT, EventCreateWithFlags, event_create);
