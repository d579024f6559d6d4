/* Claims, and the host's way into device memory. */
#include "shims/model/compute.h"

#include <pthread.h>

#include "shims/model/allocation.h"
#include "shims/model/backlog.h"
#include "shims/model/blame.h"
#include "shims/model/capture_work.h"
#include "shims/model/job.h"
#include "shims/model/process.h"
#include "shims/model/skipped.h"
#include "shims/model/sparse.h"
#include "shims/model/submit.h"
#include "shims/model/virtual.h"
#include "shims/world/packages.h"

/* The child's thread is a copy of the one that forked, which may have been in an operator. */
static void after_fork_in_child(void)
{
    this_claim = (struct claim){0};
}

static void start(void)
{
    pthread_atfork(NULL, NULL, after_fork_in_child);
}

struct claim *compute_claim(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start);
    skipped_notice_claimant();
    return &this_claim;
}

bool compute_covers(const struct work *work)
{
    if (!this_claim.is_open ||
        !(work->kind == WORK_LAUNCH || (work->kind == WORK_ROUTINE && work->routine.name)))
        return false;
    this_claim.launches++;
    return true;
}

/* The allocation at an address, and how much of a range lies in it. */
static struct allocation *part_at(const char *address, size_t *offset, size_t *size)
{
    struct allocation *allocation = allocation_find(address, 1);

    if (!allocation)
        return NULL;
    *offset = address - allocation->info.base;
    if (*size > allocation->info.size - *offset)
        *size = allocation->info.size - *offset;
    return allocation;
}

/* Whether a GPU such as a GH200 reaches this as the program's own memory. */
static bool is_pageable(const void *address, size_t size)
{
    return this_thread.admitted &&
           context_device(this_thread.admitted)->property[PROP_pageableMemoryAccess] &&
           !allocation_find(address, size) && !virtual_reservation(address) &&
           allocation_is_hosts(address, size);
}

void *compute_bytes(const void *address, size_t size)
{
    char *bytes = NULL;
    PROCESS_LOCKED;

    for (size_t done = 0, offset, part; (part = size - done); done += part) {
        const struct allocation *allocation = part_at((const char *)address + done, &offset, &part);

        if (!allocation)
            return is_pageable(address, size) ? (void *)address : NULL;
        if (done &&
            (allocation->info.kind != MEMORY_MAPPED || allocation->block.bytes != bytes + done))
            return NULL;
        bytes = bytes ?: allocation->block.bytes + offset;
    }
    sparse_forget(bytes, size);
    return bytes;
}

bool compute_is_allocated(const void *address)
{
    PROCESS_LOCKED;

    return allocation_find(address, 1);
}

bool compute_has_skipped(void)
{
    return this_world->has_skipped;
}

bool compute_is_known(const void *address, size_t size)
{
    PROCESS_LOCKED;

    for (size_t done = 0, offset, part; (part = size - done); done += part) {
        const struct allocation *allocation = part_at((const char *)address + done, &offset, &part);

        if (allocation && !known_holds(allocation->known, offset, part))
            return false;
    }
    return true;
}

void compute_mark(const void *address, size_t size, bool is_known)
{
    if (size && !is_known && !compute_is_allocated(address))
        skipped_report("memory that is freed, or is the host's, was written");
    PROCESS_LOCKED;

    for (size_t done = 0, offset, part; (part = size - done); done += part) {
        struct allocation *allocation = part_at((const char *)address + done, &offset, &part);

        if (!is_known)
            allocation_expose(allocation);
        if (allocation)
            known_mark(allocation->known, offset, part, is_known);
    }
}

void compute_blame(const char *operator)
{
    PROCESS_LOCKED;

    blame_set(operator);
}

void compute_report(void)
{
    skipped_report("device memory was read");
}

void compute_describe_with(void (*describe)(char name[WORLD_TEXT]))
{
    skipped_describe_with(describe);
}

void compute_refuse(const char *why)
{
    world_note(this_world, WORLD_NOTE_ERROR, why);
}

bool compute_is_installed(const char *path)
{
    return packages_hold(path);
}

void compute_warn(const char *text)
{
    world_note(this_world, WORLD_NOTE_WARNING, text);
}

/* The claimant is in no call, so it has no context to which a default stream would belong. */
static struct context *admit(enum world_vendor vendor, int ordinal, const struct stream *stream)
{
    struct context *context;

    return context_admit_device(vendor, ordinal) || stream_context(stream, &context) ? NULL
                                                                                     : context;
}

bool compute_await(enum world_vendor vendor, int ordinal, const struct stream *stream,
                   bool may_give_up)
{
    struct queue_name name;

    if (!queue_total && !captures_count)
        return true;
    struct context *context = admit(vendor, ordinal, stream);
    if (!context || stream_queue(&name, stream, context))
        return false;
    process_lock();
    bool is_captured = captures_member(stream_key(stream, context));
    process_unlock();
    if (is_captured)
        return false;
    return !(may_give_up ? backlog_await_turn_a_while(&name) : backlog_await_turn(&name));
}

static int put_off(const struct work *work, const struct stream *stream, struct context *context)
{
    process_lock();
    struct member *member = captures_member(stream_key(stream, context));
    int error = member ? capture_add_node(member, work, context) : STATUS_SUCCESS;
    /* Its graph would lack the job at every launch. */
    if (error)
        captures_refuse(member->capture, error);
    process_unlock();
    return member ? error : submit_work(work, stream, context);
}

void compute_put_off(enum world_vendor vendor, int ordinal, const struct stream *stream,
                     void *function)
{
    const struct work work = {WORK_ROUTINE, .routine = {.job = job_new(function)}};
    struct context *context = admit(vendor, ordinal, stream);

    if (!work.routine.job || !context || put_off(&work, stream, context))
        skipped_unfinished();
    job_release(work.routine.job);
}

void compute_stop(void)
{
    jobs_stop();
}
