/* Events. */
#include "shims/libs/shared/names.h"
#include "shims/model/work.h"

FAKE(NEEDS_CONTEXT, EVERY(cudaEventCreateWithFlags, cuEventCreate, hipEventCreateWithFlags),
     struct event **event, unsigned flags)
{
    return event_create(event, flags);
}

FAKE(NEEDS_DRIVER, EVERY(cudaEventDestroy, cuEventDestroy, hipEventDestroy), struct event *event)
{
    return event_destroy(event);
}

#ifdef FRONT_CUDA
FAKE_ALIAS(cuEventDestroy_v2, cuEventDestroy);
#endif

FAKE(NEEDS_CONTEXT, EVERY(cudaEventRecord, cuEventRecord, hipEventRecord), struct event *event,
     const struct stream *stream)
{
    return work_record(stream, event);
}

FAKE(NEEDS_CONTEXT,
     EVERY(cudaEventRecordWithFlags, cuEventRecordWithFlags, hipEventRecordWithFlags),
     struct event *event, const struct stream *stream, UNUSED unsigned flags)
{
    return work_record(stream, event);
}

FAKE(NEEDS_DRIVER, EVERY(cudaEventSynchronize, cuEventSynchronize, hipEventSynchronize),
     const struct event *event)
{
    return event_synchronize(event);
}

FAKE_ALIAS(EVERY(cudaEventQuery, cuEventQuery, hipEventQuery),
           EVERY(cudaEventSynchronize, cuEventSynchronize, hipEventSynchronize));

FAKE(NEEDS_DRIVER, EVERY(cudaEventElapsedTime, cuEventElapsedTime, hipEventElapsedTime),
     float *milliseconds, const struct event *start, const struct event *end)
{
    return event_elapsed(milliseconds, start, end);
}

#ifndef FRONT_HIP
FAKE_ALIAS(CUDA_ONLY(cudaEventElapsedTime_v2, cuEventElapsedTime_v2),
           CUDA_ONLY(cudaEventElapsedTime, cuEventElapsedTime));
#endif
