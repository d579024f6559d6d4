/* The ways to make a stream or an event that only the runtimes have. */
#include "shims/libs/shared/runtime_api/runtime.h"

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaStreamCreate, hipStreamCreate), struct stream **stream)
{
    return stream_create(stream, 0, 0);
}

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaStreamCreateWithFlags, hipStreamCreateWithFlags),
     struct stream **stream, unsigned flags)
{
    return stream_create(stream, flags, 0);
}

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaEventCreate, hipEventCreate), struct event **event)
{
    return event_create(event, 0);
}
