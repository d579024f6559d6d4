/* Streams and events. */
#include "shims/libs/shared/every_api/common.h"

COMMON_AS(NEEDS_CONTEXT, StreamCreateWithPriority, stream_create);
COMMON_AS(NEEDS_DRIVER, StreamDestroy, stream_destroy);
COMMON_AS(NEEDS_CONTEXT, StreamSynchronize, stream_synchronize);
COMMON_AS(NEEDS_CONTEXT, StreamQuery, stream_check);
COMMON_AS(NEEDS_CONTEXT, StreamGetFlags, stream_flags);
COMMON_AS(NEEDS_CONTEXT, StreamGetPriority, stream_priority);
COMMON_AS(NEEDS_CONTEXT, StreamGetId, stream_id);
COMMON_AS(NEEDS_CONTEXT, StreamGetDevice, stream_ordinal);
COMMON_AS(NEEDS_CONTEXT, StreamWaitEvent, stream_wait);
COMMON_AS(NEEDS_CONTEXT, StreamAddCallback, stream_callback);
COMMON_AS(NEEDS_CONTEXT, StreamAttachMemAsync, stream_check);
COMMON_AS(NEEDS_CONTEXT, LaunchHostFunc, stream_call);

/* The other outputs are written only during a capture. */
COMMON_AS(NEEDS_CONTEXT, StreamIsCapturing, stream_capture_status);
COMMON_AS(NEEDS_CONTEXT, StreamGetCaptureInfo, stream_capture_status);
COMMON_AS(NEEDS_CONTEXT, StreamGetCaptureInfo_v2, stream_capture_status);
COMMON_AS(NEEDS_CONTEXT, StreamGetCaptureInfo_v3, stream_capture_status);
COMMON_AS(NEEDS_DRIVER, ThreadExchangeStreamCaptureMode, stream_exchange_capture_mode);

COMMON_AS(NEEDS_DRIVER, EventDestroy, event_destroy);
COMMON_AS(NEEDS_CONTEXT, EventRecord, event_record);
COMMON_AS(NEEDS_CONTEXT, EventRecordWithFlags, event_record);
COMMON_AS(NEEDS_DRIVER, EventQuery, event_synchronize);
COMMON_AS(NEEDS_DRIVER, EventSynchronize, event_synchronize);
COMMON_AS(NEEDS_DRIVER, EventElapsedTime, event_elapsed);
COMMON_AS(NEEDS_DRIVER, EventElapsedTime_v2, event_elapsed);

/* No profiler is attached, and nothing is ever logged. */
static int succeed(void)
{
    return STATUS_SUCCESS;
}

COMMON_AS(NEEDS_CONTEXT, ProfilerStart, succeed);
COMMON_AS(NEEDS_CONTEXT, ProfilerStop, succeed);
COMMON_AS(NEEDS_NOTHING, LogsRegisterCallback, succeed);
COMMON_AS(NEEDS_NOTHING, LogsUnregisterCallback, succeed);
