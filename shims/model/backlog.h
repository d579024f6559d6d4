/* Asks about queued work, and waits for it. This is for the model itself. Functions that return int
 * return an enum status, and none may have the process lock. */
#pragma once

#include "shims/model/queue.h"

/* A query gives STATUS_NOT_READY in place of waiting. Both give the error that queued work has met
 * in the context, which a synchronisation also clears. A wait ends if the context fails. */
enum backlog_call { BACKLOG_QUERY, BACKLOG_SYNCHRONIZE };

int backlog_error(struct context *context, enum backlog_call call);
int backlog_of_stream(struct queue_name name, enum backlog_call call);
int backlog_of_event(const struct queue_mark *mark, struct context *context,
                     enum backlog_call call);
int backlog_of_context(struct context *context, enum backlog_call call);

/* These wait until new work in a queue would not have to, and until it has room for more. */
int backlog_await_turn(const struct queue_name *name);
int backlog_await_room(const struct queue_name *name);

/* Like the first, but gives STATUS_NOT_READY after two seconds, or at once while work is left
 * for which such a wait has run out. It is for jobs, so it has no limit once they are stopped. */
int backlog_await_turn_a_while(const struct queue_name *name);

/* Before memory goes: waits for its device, and for other devices' copies and fills of it. The
 * range is that of the allocation at `address`, and at least `size` bytes. */
void backlog_leave_memory(const void *address, size_t size);

/* Likewise before a context ends. */
void backlog_leave_context(const struct context *context);

/* Work has left the queues. */
void backlog_wake(void);
