/* Does a piece of work, or keeps it for later. */
#include "shims/model/perform.h"

#include <stdlib.h>
#include <string.h>

#include "shims/model/job.h"
#include "shims/model/process.h"
#include "shims/model/skipped.h"

bool work_launches_block(enum world_vendor vendor)
{
    const char *blocks =
        getenv(vendor == WORLD_AMD ? "HIP_LAUNCH_BLOCKING" : "CUDA_LAUNCH_BLOCKING");

    return blocks && strtol(blocks, NULL, 10);
}

static void skip(const char *name, enum world_vendor vendor)
{
    skipped_launch(name);
    if (work_launches_block(vendor))
        skipped_wait();
}

/* On a GPU machine another thread makes the call, so its errors are not the caller's. */
static void call(const struct work *work, const struct stream *stream)
{
    const struct thread caller = this_thread;

    skipped_wait();
    this_thread.is_in_callback = true;
    if (work->kind == WORK_CALL)
        work->call.function(work->call.data);
    else
        work->call.callback(stream, STATUS_SUCCESS, work->call.data);
    this_thread.is_in_callback = caller.is_in_callback;
    memcpy(this_thread.last_error, caller.last_error, sizeof caller.last_error);
}

static int perform_routine(const struct work *work, enum world_vendor vendor)
{
    const struct effect *effect = &work->routine.effect;

    if (work->routine.name && !work->is_claimed)
        skip(work->routine.name, vendor);
    if (work->routine.job && !job_perform(work->routine.job))
        skipped_unfinished();
    this_thread.is_in_claimed = work->is_claimed;
    int result = effect->perform ? effect->perform(effect->data) : STATUS_SUCCESS;
    this_thread.is_in_claimed = false;
    return result;
}

int work_perform(const struct work *work, const struct stream *stream, struct context *context)
{
    switch (work->kind) {
    case WORK_COPY:
        return transfer_copy(&work->copy);
    case WORK_FILL:
        return transfer_fill(&work->fill);
    case WORK_ALLOCATE:
        return memory_allocate_from(work->allocation.pointer, work->allocation.size,
                                    work->allocation.pool, context);
    case WORK_FREE:
        return memory_free_in_order(context->vendor, work->range.address);
    case WORK_PREFETCH:
        return advice_prefetch(work->range.address, work->range.size, work->range.location,
                               context);
    case WORK_ATTACH:
        return advice_attach(work->range.address, work->range.size, context);
    case WORK_RECORD:
        return event_record(work->event, context);
    case WORK_LAUNCH:
        if (!work->is_claimed)
            skip(work->kernel.name, context->vendor);
        break;
    case WORK_ROUTINE:
        return perform_routine(work, context->vendor);
    case WORK_CALL:
    case WORK_CALL_BACK:
        call(work, stream);
        break;
    case WORK_WAIT:
        break;
    }
    return STATUS_SUCCESS;
}

struct work *work_keep(const struct work *work)
{
    size_t size = work->kind == WORK_LAUNCH    ? strlen(work->kernel.name) + 1
                  : work->kind == WORK_ROUTINE ? work->routine.effect.size
                                               : 0;
    struct {
        struct work work;
        _Alignas(max_align_t) char bytes[];
    } *kept = malloc(sizeof *kept + size);

    if (!kept)
        return NULL;
    kept->work = *work;
    if (work->kind == WORK_ROUTINE)
        job_retain(work->routine.job);
    if (work->kind == WORK_LAUNCH) {
        kept->work.kernel.name = memcpy(kept->bytes, work->kernel.name, size);
        kept->work.kernel.launch = NULL;
    } else if (size) {
        kept->work.routine.effect.data = memcpy(kept->bytes, work->routine.effect.data, size);
    }
    return &kept->work;
}

void work_drop(struct work *kept)
{
    if (kept && kept->kind == WORK_ROUTINE)
        job_release(kept->routine.job);
    free(kept);
}
