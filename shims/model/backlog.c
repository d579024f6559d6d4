/* Each wait is a question to the queues, asked again whenever work has left them. */
#include "shims/model/backlog.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "shims/model/allocation.h"
#include "shims/model/job.h"
#include "shims/model/process.h"

/* A futex, since a condition variable would not survive fork(). */
static atomic_uint progress;

void backlog_wake(void)
{
    progress++;
    syscall(SYS_futex, &progress, FUTEX_WAKE_PRIVATE, INT_MAX);
}

/* Work that is queued later than this call does not count. `context` may be NULL. */
static int await(bool (*is_pending)(const void *data, uint64_t before), const void *data,
                 const struct context *context)
{
    enum { HEALTH_CHECK = 10000000 /* nanoseconds */ };
    uint64_t before = 0;

    /* Work cannot wait for itself. */
    while (queue_total && !this_thread.is_retrying && !this_thread.is_in_effect) {
        process_lock();
        unsigned seen = progress;
        before = before ?: queue_ticket();
        bool waits = is_pending(data, before);
        int error = waits && context ? context_check(context) : STATUS_SUCCESS;
        process_unlock();
        if (!waits || error)
            return error;
        void *saved = jobs_let_run();
        syscall(SYS_futex, &progress, FUTEX_WAIT_PRIVATE, seen,
                &(struct timespec){.tv_nsec = HEALTH_CHECK});
        jobs_take_over(saved);
    }
    return STATUS_SUCCESS;
}

/* A name that is null unless the program has ThreadSanitizer. */
CORE_EXPORT __attribute__((weak)) void __tsan_init(void);

int backlog_error(struct context *context, enum backlog_call call)
{
    int error = context->late_error;

    /* ThreadSanitizer sees our locks and not our atomics, and must learn that the work ended. */
    if (__tsan_init) {
        process_lock();
        process_unlock();
    }
    return error && call == BACKLOG_SYNCHRONIZE ? atomic_exchange(&context->late_error, 0) : error;
}

static int settle(bool (*is_pending)(const void *data, uint64_t before), const void *data,
                  struct context *context, enum backlog_call call)
{
    if (!queue_total)
        return backlog_error(context, call);
    if (call == BACKLOG_SYNCHRONIZE)
        return await(is_pending, data, context) ?: backlog_error(context, call);
    PROCESS_LOCKED;
    return backlog_error(context, call)
               ?: is_pending(data, queue_ticket()) ? STATUS_NOT_READY
                                                   : STATUS_SUCCESS;
}

static bool is_held_up(const void *name, uint64_t before)
{
    return queue_holds_up(name, before);
}

int backlog_await_turn(const struct queue_name *name)
{
    return await(is_held_up, name, name->context);
}

struct limited_wait {
    const struct queue_name *name;
    int64_t end;
};

static int64_t milliseconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static bool is_worth_waiting(const void *data, uint64_t before)
{
    const struct limited_wait *wait = data;

    return milliseconds() < wait->end && queue_holds_up(wait->name, before);
}

static bool is_any(const struct queue_entry *entry, const void *unused)
{
    (void)entry, (void)unused;
    return true;
}

int backlog_await_turn_a_while(const struct queue_name *name)
{
    enum { PATIENCE = 2000 /* milliseconds */ };
    static uint64_t overdue; /* work before this ticket has been waited for in vain */

    if (jobs_are_stopped())
        return backlog_await_turn(name);
    process_lock();
    const struct limited_wait wait = {
        name, queue_any(is_any, NULL, overdue) ? 0 : milliseconds() + PATIENCE};
    process_unlock();
    int error = await(is_worth_waiting, &wait, name->context);
    PROCESS_LOCKED;
    if (error || !queue_holds_up(name, queue_ticket()))
        return error;
    overdue = queue_ticket();
    return STATUS_NOT_READY;
}

/* A GPU's queue fills up too, at a length that is not documented. */
static bool is_full(const void *name, uint64_t before)
{
    enum { LONGEST = 1 << 16 };

    (void)before;
    return queue_length(((const struct queue_name *)name)->stream_id) >= LONGEST;
}

int backlog_await_room(const struct queue_name *name)
{
    return await(is_full, name, name->context);
}

int backlog_of_stream(struct queue_name name, enum backlog_call call)
{
    /* Any other stream is done once its own work is. */
    if (name.order != QUEUE_LEGACY)
        name.order = QUEUE_NON_BLOCKING;
    return settle(is_held_up, &name, name.context, call);
}

static bool is_unreached(const void *mark, uint64_t before)
{
    (void)before;
    return queue_has(*(const struct queue_mark *)mark);
}

int backlog_of_event(const struct queue_mark *mark, struct context *context, enum backlog_call call)
{
    if (!queue_total)
        return backlog_error(context, call);
    process_lock();
    const struct queue_mark latest = *mark;
    process_unlock();
    return settle(is_unreached, &latest, context, call);
}

static bool is_in(const struct queue_entry *entry, const void *context)
{
    return entry->context == context;
}

static bool is_busy(const void *context, uint64_t before)
{
    return queue_any(is_in, context, before);
}

int backlog_of_context(struct context *context, enum backlog_call call)
{
    return settle(is_busy, context, context, call);
}

static bool is_within(const void *address, const struct memory_info *memory)
{
    return (uintptr_t)address - (uintptr_t)memory->base < memory->size;
}

/* An effect does not say what it touches, so all the work of the memory's device counts. */
static bool may_touch(const struct queue_entry *entry, const void *data)
{
    const struct memory_info *memory = data;

    if (!context_is_alive(entry->context, entry->life) || context_check(entry->context))
        return false;
    return entry->context->ordinal == memory->ordinal || is_within(entry->touched[0], memory) ||
           is_within(entry->touched[1], memory);
}

static bool is_in_use(const void *memory, uint64_t before)
{
    return queue_any(may_touch, memory, before);
}

void backlog_leave_memory(const void *address, size_t size)
{
    if (!queue_total)
        return;
    process_lock();
    const struct allocation *allocation = allocation_find(address, 1);
    struct memory_info memory = allocation ? allocation->info : (struct memory_info){.ordinal = -1};
    process_unlock();
    memory.size = memory.base ? MAX(memory.size, size) : 0;
    await(is_in_use, &memory, NULL);
}

void backlog_leave_context(const struct context *context)
{
    await(is_busy, context, context);
}
