/* Streams and events. All work is done by the time that its call returns. Functions return an enum
 * status and, but for the two that destroy, need an admitted context. */
#pragma once

#include "shims/model/context.h"

struct stream;
struct event;

/* Finds a stream's context. NULL, 1 and 2 are the admitted context's default streams. */
CORE_EXPORT int stream_context(const struct stream *stream, struct context **context);

/* Whether work can be queued there. */
CORE_EXPORT int stream_check(const struct stream *stream);

CORE_EXPORT int stream_priority_range(int *least, int *greatest);
CORE_EXPORT int stream_create(struct stream **stream, unsigned flags, int priority);
CORE_EXPORT int stream_destroy(struct stream *stream);
CORE_EXPORT int stream_synchronize(const struct stream *stream);
CORE_EXPORT int stream_flags(const struct stream *stream, unsigned *flags);
CORE_EXPORT int stream_priority(const struct stream *stream, int *priority);
CORE_EXPORT int stream_id(const struct stream *stream, uint64_t *id);
CORE_EXPORT int stream_ordinal(const struct stream *stream, int *ordinal);
CORE_EXPORT int stream_wait(const struct stream *stream, const struct event *event);
CORE_EXPORT int stream_call(const struct stream *stream, void (*function)(void *), void *data);
CORE_EXPORT int stream_callback(struct stream *stream,
                                void (*function)(struct stream *, int, void *), void *data);

/* Nothing is ever being captured, as graphs are not modelled. */
CORE_EXPORT int stream_capture_status(const struct stream *stream, int *status);
CORE_EXPORT int stream_exchange_capture_mode(int *mode);

CORE_EXPORT int event_create(struct event **event, unsigned flags);
CORE_EXPORT int event_destroy(struct event *event);
CORE_EXPORT int event_record(struct event *event, const struct stream *stream);
CORE_EXPORT int event_synchronize(const struct event *event);
CORE_EXPORT int event_elapsed(float *milliseconds, const struct event *start,
                              const struct event *end);
