/* Describes work, and submits it. */
#include "shims/model/work.h"

#include "shims/model/capture_work.h"
#include "shims/model/compute.h"
#include "shims/model/process.h"
#include "shims/model/skipped.h"
#include "shims/model/submit.h"

/* All work on a stream passes here. */
static int submit(const struct stream *stream, struct work *work)
{
    struct context *context;
    int error = stream_admit(stream, &context);

    work->is_claimed = compute_covers(work);
    if (error || capture_takes(stream, work, context, &error))
        return error;
    return submit_work(work, stream, context);
}

int work_copy(const struct stream *stream, void *to, const void *from, size_t size,
              enum memory_direction direction)
{
    const struct transfer_copy copy = {
        {.base = to}, {.base = (char *)from}, {size, 1, 1}, direction};

    return submit(stream, &(struct work){WORK_COPY, .copy = copy});
}

bool work_fits_pitch(size_t width, size_t pitch)
{
    return width <= pitch &&
           pitch <= (size_t)context_device(this_thread.admitted)->property[PROP_memPitch];
}

int work_copy_rows(const struct stream *stream, void *to, size_t to_pitch, const void *from,
                   size_t from_pitch, size_t width, size_t height, enum memory_direction direction)
{
    if (!work_fits_pitch(width, to_pitch) || !work_fits_pitch(width, from_pitch))
        return STATUS_INVALID_PITCH;
    return work_copy_box(stream, (struct transfer_copy){{.base = to, .pitch = to_pitch},
                                                        {.base = (char *)from, .pitch = from_pitch},
                                                        {width, height, 1},
                                                        direction});
}

static bool holds(const struct memory_box *box, struct extent extent)
{
    return box->x <= box->pitch && extent.width <= box->pitch - box->x &&
           (extent.height * extent.depth == 1 || work_fits_pitch(0, box->pitch)) &&
           (box->z + extent.depth <= 1 || box->y + extent.height <= box->height);
}

int work_copy_box(const struct stream *stream, struct transfer_copy copy)
{
    if (!copy.extent.width || !copy.extent.height)
        copy.extent = (struct extent){0};
    else if (!holds(&copy.to, copy.extent) || !holds(&copy.from, copy.extent))
        return STATUS_INVALID_VALUE;
    return submit(stream, &(struct work){WORK_COPY, .copy = copy});
}

int work_fill(const struct stream *stream, void *to, unsigned value, size_t count, unsigned element)
{
    return submit(stream,
                  &(struct work){WORK_FILL, .fill = {{.base = to}, {count, 1, 1}, value, element}});
}

int work_fill_rows(const struct stream *stream, void *to, size_t pitch, unsigned value,
                   size_t count, size_t height, unsigned element)
{
    return work_fill_box(
        stream,
        (struct transfer_fill){{.base = to, .pitch = pitch}, {count, height, 1}, value, element});
}

int work_fill_box(const struct stream *stream, struct transfer_fill fill)
{
    if (!fill.extent.width || !fill.extent.depth)
        fill.extent = (struct extent){0};
    else if (fill.extent.height > 1 && fill.extent.width > fill.to.pitch / fill.element)
        return STATUS_INVALID_VALUE;
    return submit(stream, &(struct work){WORK_FILL, .fill = fill});
}

int work_allocate(const struct stream *stream, void **pointer, size_t size)
{
    return submit(stream, &(struct work){WORK_ALLOCATE, .allocation = {pointer, size, NULL}});
}

int work_allocate_from(const struct stream *stream, void **pointer, size_t size, struct pool *pool)
{
    return pool ? submit(stream, &(struct work){WORK_ALLOCATE, .allocation = {pointer, size, pool}})
                : STATUS_INVALID_VALUE;
}

int work_free(const struct stream *stream, void *pointer)
{
    return submit(stream, &(struct work){WORK_FREE, .range = {.address = pointer}});
}

int work_prefetch(const struct stream *stream, const void *address, size_t size,
                  struct mem_location location)
{
    return submit(stream,
                  &(struct work){WORK_PREFETCH, .range = {(void *)address, size, location}});
}

int work_attach(const struct stream *stream, const void *address, size_t size, unsigned flags)
{
    if (flags == MEMORY_ATTACH_SINGLE
            ? !stream
            : flags != MEMORY_ATTACH_GLOBAL && flags != MEMORY_ATTACH_HOST)
        return STATUS_INVALID_VALUE;
    return submit(stream, &(struct work){WORK_ATTACH, .range = {.address = (void *)address, size}});
}

int work_launch(const struct symbol *kernel, const struct launch *launch)
{
    return kernel_check_launch(kernel, launch)
               ?: submit(launch->stream,
                         &(struct work){WORK_LAUNCH, .kernel = {kernel->name, kernel, launch}});
}

int work_routine(const struct stream *stream, const struct routine *routine)
{
    process_lock();
    for (unsigned i = 0; i < routine->argument_count; i++)
        skipped_argument((const void *)routine->arguments[i]);
    process_unlock();
    return submit(stream,
                  &(struct work){WORK_ROUTINE, .routine = {routine->name, routine->effect}});
}

int work_call(const struct stream *stream, void (*function)(void *), void *data)
{
    if (!function)
        return STATUS_INVALID_VALUE;
    return submit(stream, &(struct work){WORK_CALL, .call = {function, NULL, data}});
}

int work_call_back(const struct stream *stream,
                   void (*function)(const struct stream *, int, void *), void *data)
{
    if (!function)
        return STATUS_INVALID_VALUE;
    return submit(stream, &(struct work){WORK_CALL_BACK, .call = {NULL, function, data}});
}

int work_record(const struct stream *stream, struct event *event)
{
    return submit(stream, &(struct work){WORK_RECORD, .event = event});
}

int work_wait(const struct stream *stream, struct event *event)
{
    return event_check(event) ?: submit(stream, &(struct work){WORK_WAIT, .event = event});
}
