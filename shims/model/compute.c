/* Claims, and the host's way into device memory. */
#include "shims/model/compute.h"

#include "shims/model/allocation.h"
#include "shims/model/backlog.h"
#include "shims/model/blame.h"
#include "shims/model/capture_work.h"
#include "shims/model/process.h"
#include "shims/model/skipped.h"
#include "shims/model/sparse.h"

__thread struct claim this_claim;

struct claim *compute_claim(void)
{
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

void *compute_bytes(const void *address, size_t size)
{
    size_t offset, part = size;
    PROCESS_LOCKED;
    struct allocation *allocation = part_at(address, &offset, &part);

    if (!allocation || part < size)
        return NULL;
    sparse_forget(allocation->block.bytes + offset, size);
    return allocation->block.bytes + offset;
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

void compute_refuse(const char *why)
{
    world_note(this_world, WORLD_NOTE_ERROR, why);
}

/* The claimant is in no call, so it has no context to which a default stream would belong. */
static struct context *admit(enum world_vendor vendor, int ordinal, const struct stream *stream)
{
    struct context *context;

    return context_admit_device(vendor, ordinal) || stream_context(stream, &context) ? NULL
                                                                                     : context;
}

enum compute_turn compute_await(enum world_vendor vendor, int ordinal, const struct stream *stream)
{
    struct queue_name name;

    if (!queue_total && !captures_count)
        return COMPUTE_NOW;
    struct context *context = admit(vendor, ordinal, stream);
    if (!context || stream_queue(&name, stream, context))
        return COMPUTE_NEVER;
    process_lock();
    bool is_captured = captures_member(stream_key(stream, context));
    process_unlock();
    return is_captured ? COMPUTE_CAPTURED : backlog_await_turn(&name) ? COMPUTE_NEVER : COMPUTE_NOW;
}

int compute_capture(enum world_vendor vendor, int ordinal, const struct stream *stream,
                    int (*perform)(void *job), uint64_t job)
{
    const struct work work = {WORK_ROUTINE, .routine = {NULL, {perform, &job, sizeof job}}};
    struct context *context = admit(vendor, ordinal, stream);
    PROCESS_LOCKED;
    struct member *member = context ? captures_member(stream_key(stream, context)) : NULL;

    return member ? capture_add_node(member, &work, context) : STATUS_CAPTURE_INVALIDATED;
}
