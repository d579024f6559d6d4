/* Copies and fills, which really move bytes. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shims/model/process.h"
#include "shims/model/skipped.h"

/* One side of a transfer, as far as it lies in a single allocation or in the program's memory. */
struct piece {
    struct allocation *allocation;
    char *bytes;
    size_t offset, size;
};

static struct piece piece_at(const char *address, size_t size)
{
    struct allocation *allocation = allocation_find(address, 1);

    if (!allocation)
        return (struct piece){NULL, (char *)address, 0, size};
    size_t offset = address - allocation->info.base, left = allocation->info.size - offset;
    return (struct piece){allocation, allocation->bytes + offset, offset,
                          size < left ? size : left};
}

/* Only mappings can continue in their neighbours. */
static bool is_valid(const char *address, size_t size, bool on_device)
{
    struct piece piece = piece_at(address, size);

    if (!piece.allocation)
        return address && !on_device;
    while (piece.size < size && piece.allocation && piece.allocation->info.kind == MEMORY_MAPPED) {
        address += piece.size;
        size -= piece.size;
        piece = piece_at(address, size);
    }
    return piece.allocation && piece.size == size;
}

static void move(struct piece to, struct piece from, size_t size)
{
    bool known = !from.allocation || skipped_is_known(from.allocation, from.offset, size);

    memmove(to.bytes, from.bytes, size);
    if (to.allocation && !memory_is_on_host(to.allocation->info.kind))
        skipped_mark(to.allocation, to.offset, size, known);
    else if (!known)
        skipped_report("device memory was read");
}

int memory_copy(void *to, const void *from, size_t size, enum memory_direction direction)
{
    /* HIP finds the direction from the pointers, whatever it is told. */
    unsigned sides = this_thread.admitted->vendor == WORLD_AMD ? MEMORY_ANY_DIRECTION : direction;
    PROCESS_LOCKED;

    if ((unsigned)direction > MEMORY_ANY_DIRECTION)
        return STATUS_INVALID_DIRECTION;
    if (size && (!is_valid(to, size, sides & MEMORY_HOST_TO_DEVICE) ||
                 !is_valid(from, size, sides & MEMORY_DEVICE_TO_HOST)))
        return STATUS_INVALID_VALUE;
    for (size_t done = 0; done < size;) {
        struct piece source = piece_at((const char *)from + done, size - done);
        struct piece target = piece_at((char *)to + done, source.size);

        move(target, source, target.size);
        done += target.size;
    }
    return STATUS_SUCCESS;
}

int memory_copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                     size_t height, enum memory_direction direction)
{
    int error = width > to_pitch || width > from_pitch ? STATUS_INVALID_PITCH : STATUS_SUCCESS;

    for (size_t row = 0; !error && width && row < height; row++)
        error = memory_copy((char *)to + row * to_pitch, (const char *)from + row * from_pitch,
                            width, direction);
    return error;
}

static char *slice(const struct memory_box *box, size_t z)
{
    return box->base + ((box->z + z) * box->height + box->y) * box->pitch + box->x;
}

static bool holds(const struct memory_box *box, struct memory_extent extent)
{
    return box->x + extent.width <= box->pitch &&
           (box->z + extent.depth <= 1 || box->y + extent.height <= box->height);
}

int memory_copy_box(const struct memory_box *to, const struct memory_box *from,
                    struct memory_extent extent, enum memory_direction direction)
{
    if (!extent.width || !extent.height)
        return STATUS_SUCCESS;
    int error = holds(to, extent) && holds(from, extent) ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
    for (size_t z = 0; !error && z < extent.depth; z++)
        error = memory_copy_rows(slice(to, z), to->pitch, slice(from, z), from->pitch, extent.width,
                                 extent.height, direction);
    return error;
}

/* Clearing a huge tensor must not touch its pages. Returns whether the piece is now zero. */
static bool discard(struct piece piece)
{
    size_t page = getpagesize(), head = -(uintptr_t)piece.bytes % page;

    if (piece.allocation->info.kind == MEMORY_REGISTERED || piece.size < 16 * page)
        return false;
    size_t middle = (piece.size - head) / page * page;
    memset(piece.bytes, 0, head);
    memset(piece.bytes + head + middle, 0, piece.size - head - middle);
    return madvise(piece.bytes + head, middle, MADV_DONTNEED) == 0;
}

static void fill(struct piece piece, unsigned value, unsigned width)
{
    skipped_mark(piece.allocation, piece.offset, piece.size, true);
    if (!value && discard(piece))
        return;
    if (width == 1)
        memset(piece.bytes, (int)value, piece.size);
    else
        for (size_t at = 0; at < piece.size; at += width)
            memcpy(piece.bytes + at, &value, width);
}

int memory_fill(void *to, unsigned value, size_t count, unsigned width)
{
    size_t size;
    PROCESS_LOCKED;

    if (__builtin_mul_overflow(count, width, &size) || (uintptr_t)to % width ||
        (size && !is_valid(to, size, true)))
        return STATUS_INVALID_VALUE;
    for (size_t done = 0; done < size;) {
        struct piece piece = piece_at((char *)to + done, size - done);

        if (piece.allocation)
            fill(piece, value, width);
        done += piece.size;
    }
    return STATUS_SUCCESS;
}

int memory_fill_rows(void *to, size_t pitch, unsigned value, size_t count, size_t height,
                     unsigned width)
{
    int error = height > 1 && count > pitch / width ? STATUS_INVALID_VALUE : STATUS_SUCCESS;

    for (size_t row = 0; !error && count && row < height; row++)
        error = memory_fill((char *)to + row * pitch, value, count, width);
    return error;
}
