/* Moves bytes between allocations and the program's memory, and tracks which of them mean anything.
 */
#include "shims/model/transfer.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "shims/model/allocation.h"
#include "shims/model/context.h"
#include "shims/model/process.h"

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
    bool known = !from.allocation || memory_is_on_host(from.allocation->info.kind) ||
                 skipped_is_known(&from.allocation->known, from.offset, size);

    memmove(to.bytes, from.bytes, size);
    if (to.allocation && !memory_is_on_host(to.allocation->info.kind))
        skipped_mark(&to.allocation->known, to.offset, size, known);
    else if (!known)
        skipped_report("device memory was read");
}

int transfer_bytes(void *to, const void *from, size_t size, enum memory_direction direction)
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

static char *row_of(const struct memory_box *box, size_t y, size_t z)
{
    return (char *)((uintptr_t)box->base + ((box->z + z) * box->height + box->y + y) * box->pitch +
                    box->x);
}

int transfer_copy(const struct transfer_copy *copy)
{
    int error = STATUS_SUCCESS;

    for (size_t z = 0; !error && copy->extent.height && z < copy->extent.depth; z++)
        for (size_t y = 0; !error && y < copy->extent.height; y++)
            error = transfer_bytes(row_of(&copy->to, y, z), row_of(&copy->from, y, z),
                                   copy->extent.width, copy->direction);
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

static void fill_piece(struct piece piece, unsigned value, unsigned width)
{
    skipped_mark(&piece.allocation->known, piece.offset, piece.size, true);
    if (!value && discard(piece))
        return;
    if (width == 1)
        memset(piece.bytes, (int)value, piece.size);
    else
        for (size_t at = 0; at < piece.size; at += width)
            memcpy(piece.bytes + at, &value, width);
}

static int fill_row(void *to, unsigned value, size_t count, unsigned width)
{
    size_t size;
    PROCESS_LOCKED;

    if (__builtin_mul_overflow(count, width, &size) || (uintptr_t)to % width ||
        (size && !is_valid(to, size, true)))
        return STATUS_INVALID_VALUE;
    for (size_t done = 0; done < size;) {
        struct piece piece = piece_at((char *)to + done, size - done);

        if (piece.allocation)
            fill_piece(piece, value, width);
        done += piece.size;
    }
    return STATUS_SUCCESS;
}

int transfer_fill(const struct transfer_fill *fill)
{
    int error = STATUS_SUCCESS;

    for (size_t z = 0; !error && fill->extent.height && z < fill->extent.depth; z++)
        for (size_t y = 0; !error && y < fill->extent.height; y++)
            error =
                fill_row(row_of(&fill->to, y, z), fill->value, fill->extent.width, fill->element);
    return error;
}
