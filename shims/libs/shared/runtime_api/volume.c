/* Pitched memory in three dimensions. */
#include "shims/libs/shared/runtime_api/runtime.h"
#include "shims/model/memory.h"

struct pitched {
    void *base;
    size_t pitch, width, height;
};

struct side {
    const void *array; /* nothing here makes one */
    size_t x, y, z;
    struct pitched memory;
};

struct copy {
    struct side from, to;
    struct memory_extent extent;
    int direction;
};

RUNTIME(NEEDS_CONTEXT, Malloc3D, struct pitched *out, struct memory_extent extent)
{
    struct pitched made = {.width = extent.width, .height = extent.height};
    size_t rows;

    if (!out)
        return STATUS_INVALID_VALUE;
    if (__builtin_mul_overflow(extent.height, extent.depth, &rows))
        return STATUS_OUT_OF_MEMORY;
    int error = memory_allocate_pitched(&made.base, &made.pitch, extent.width, rows);
    if (!error)
        *out = made;
    return error;
}

static int fill_box(struct pitched to, int value, struct memory_extent extent)
{
    int error = STATUS_SUCCESS;

    for (size_t z = 0; !error && extent.width && extent.height && z < extent.depth; z++)
        error = memory_fill_rows((char *)to.base + z * to.height * to.pitch, to.pitch, value,
                                 extent.width, extent.height, 1);
    return error;
}

RUNTIME_AS(NEEDS_CONTEXT, Memset3D, fill_box);

RUNTIME(NEEDS_CONTEXT, Memset3DAsync, struct pitched to, int value, struct memory_extent extent,
        const struct stream *stream)
{
    return stream_check(stream) ?: fill_box(to, value, extent);
}

static struct memory_box box(const struct side *side)
{
    return (struct memory_box){
        side->memory.base, side->memory.pitch, side->memory.height, side->x, side->y, side->z};
}

static int copy_box(const struct copy *copy)
{
    if (!copy || copy->to.array || copy->from.array)
        return STATUS_INVALID_VALUE;
    if (copy->extent.width > copy->to.memory.pitch || copy->extent.width > copy->from.memory.pitch)
        return STATUS_INVALID_PITCH;
    struct memory_box to = box(&copy->to), from = box(&copy->from);
    return memory_copy_box(&to, &from, copy->extent, copy->direction);
}

RUNTIME_AS(NEEDS_CONTEXT, Memcpy3D, copy_box);

RUNTIME(NEEDS_CONTEXT, Memcpy3DAsync, const struct copy *copy, const struct stream *stream)
{
    return stream_check(stream) ?: copy_box(copy);
}
