/* Decides whether work is done at once, is queued, or makes its caller wait. */
#include "shims/model/submit.h"

#include <stdlib.h>

#include "shims/model/backlog.h"
#include "shims/model/process.h"
#include "shims/model/retry.h"
#include "shims/world/call.h"

enum side { ON_DEVICE, MANAGED, PINNED, PAGEABLE };

static enum side side_of(const struct memory_box *box)
{
    struct memory_info info;

    if (!memory_find(box->base, &info))
        return PAGEABLE;
    return memory_is_on_host(info.kind)  ? PINNED
           : info.kind == MEMORY_MANAGED ? MANAGED
                                         : ON_DEVICE;
}

/* Whether the call returns only once its work is done. Pageable memory is not staged here, which
 * https://docs.nvidia.com/cuda/cuda-driver-api/api-sync-behavior.html allows. */
static bool blocks(const struct work *work, const struct context *context)
{
    if (call_is_named("Graph"))
        return false;
    if (work->kind == WORK_LAUNCH)
        return work_launches_block(context->vendor);
    /* Other processes cannot see our queues. */
    if (work->kind == WORK_RECORD)
        return event_is_shared(work->event);
    if (work->kind == WORK_FILL)
        return !call_is_named("Async") && side_of(&work->fill.to) != ON_DEVICE;
    if (work->kind != WORK_COPY)
        return false;
    enum side to = side_of(&work->copy.to), from = side_of(&work->copy.from);
    if (!call_is_named("Async"))
        return to != ON_DEVICE || from != ON_DEVICE;
    return to == PAGEABLE || from == PAGEABLE || (to == PINNED && from == PINNED);
}

/* The errors that the call itself must give. */
static int check(const struct work *work, const struct context *context)
{
    switch (work->kind) {
    case WORK_COPY:
        return transfer_check_copy(&work->copy);
    case WORK_FILL:
        return transfer_check_fill(&work->fill);
    case WORK_FREE:
        return memory_check_free(context->vendor, work->range.address);
    case WORK_RECORD:
        return event_check_in(work->event, context);
    default:
        return STATUS_SUCCESS;
    }
}

/* Needs the process lock. */
static int put_off(const struct work *work, const struct stream *stream,
                   const struct queue_name *name)
{
    struct context *context = name->context;
    int error = check(work, context);

    if (error)
        return error;
    struct queue_entry *entry = malloc(sizeof *entry);
    struct work *kept = work_keep(work);
    if (entry)
        *entry = (struct queue_entry){kept, stream, context, .life = context->life};
    if (!entry || !kept || !retry_start() || !queue_add(name, entry)) {
        free(entry);
        work_drop(kept);
        return STATUS_OUT_OF_MEMORY;
    }
    if (work->kind == WORK_FILL)
        entry->touched[0] = work->fill.to.base;
    if (work->kind == WORK_COPY) {
        entry->touched[0] = work->copy.to.base;
        entry->touched[1] = work->copy.from.base;
    }
    if (work->kind == WORK_WAIT)
        entry->awaited = *event_mark(work->event);
    if (work->kind == WORK_RECORD)
        *event_mark(work->event) = entry->mark;
    for (int i = 0; work->kind == WORK_LAUNCH && work->kernel.launch && i < 2 && !error; i++)
        if (work->kernel.launch->events[i])
            error = put_off(&(struct work){WORK_RECORD, .event = work->kernel.launch->events[i]},
                            stream, name);
    return error;
}

static int start(const struct work *work, const struct stream *stream, struct context *context)
{
    struct queue_name name;
    int result = retry_once(work, stream, context);

    if (result != STATUS_NOT_READY)
        return result;
    const struct work rest = {WORK_ROUTINE, .routine = {NULL, work->routine.effect}};
    PROCESS_LOCKED;
    return stream_queue(&name, stream, context) ?: put_off(&rest, stream, &name);
}

/* Gives STATUS_NOT_READY for work that has no need to wait. */
static int join_queue(const struct work *work, const struct stream *stream,
                      const struct queue_name *name)
{
    int error = backlog_await_room(name);
    PROCESS_LOCKED;

    if (error || queue_holds_up(name, queue_ticket()) ||
        (work->kind == WORK_WAIT && queue_has(*event_mark(work->event))))
        return error ?: put_off(work, stream, name);
    if (work->kind == WORK_RECORD && !check(work, name->context))
        *event_mark(work->event) = (struct queue_mark){0};
    return STATUS_NOT_READY;
}

static int submit_behind(const struct work *work, const struct stream *stream,
                         struct context *context)
{
    struct queue_name name;
    int result = stream_queue(&name, stream, context);

    if (result)
        return result;
    if (blocks(work, context))
        return check(work, context) ?: backlog_await_turn(&name)
               ?: backlog_error(context, BACKLOG_SYNCHRONIZE) ?: start(work, stream, context);
    /* These move no bytes. An allocation may need the room of a free that waits before it. */
    if (work->kind == WORK_ALLOCATE || work->kind == WORK_PREFETCH || work->kind == WORK_ATTACH) {
        result = work_perform(work, stream, context);
        if (result != STATUS_OUT_OF_MEMORY)
            return result;
        return backlog_await_turn(&name) ?: work_perform(work, stream, context);
    }
    /* A job is best done by its own thread, before that changes PyTorch's generators again. */
    if (work->kind == WORK_ROUTINE && work->routine.job)
        backlog_await_turn_a_while(&name);
    result = join_queue(work, stream, &name);
    return result == STATUS_NOT_READY ? start(work, stream, context) : result;
}

int submit_work(const struct work *work, const struct stream *stream, struct context *context)
{
    if (this_thread.is_in_effect)
        return work_perform(work, stream, context);
    if (queue_total || context->late_error)
        return submit_behind(work, stream, context);
    return work->kind == WORK_ROUTINE ? start(work, stream, context)
                                      : work_perform(work, stream, context);
}
