/* Moves bytes between allocations and the program's memory, and tracks which of them mean anything.
 */
#include "shims/model/transfer.h"

#include <string.h>
#include <sys/param.h>

#include "shims/model/allocation.h"
#include "shims/model/blame.h"
#include "shims/model/claim.h"
#include "shims/model/context.h"
#include "shims/model/effect.h"
#include "shims/model/flag.h"
#include "shims/model/process.h"
#include "shims/model/skipped.h"
#include "shims/model/sparse.h"
#include "shims/model/virtual.h"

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
    return (struct piece){allocation, allocation->block.bytes + offset, offset,
                          size < left ? size : left};
}

/* Only mappings can continue in their neighbours, and they start with no access. */
static bool is_valid(const char *address, size_t size, bool on_device, bool is_written)
{
    struct piece piece = piece_at(address, size);

    if (!piece.allocation)
        return address && !on_device && !virtual_reservation(address);
    if (piece.allocation->info.kind != MEMORY_MAPPED)
        return piece.size == size;
    for (size_t done = 0; done < size; done += piece.size) {
        piece = piece_at(address + done, size - done);
        if (!piece.allocation || piece.allocation->info.kind != MEMORY_MAPPED ||
            !(is_written ? piece.allocation->access.writers : piece.allocation->access.readers))
            return false;
    }
    return true;
}

static bool is_on_device(const struct allocation *allocation)
{
    return allocation &&
           (allocation->info.kind == MEMORY_DEVICE || allocation->info.kind == MEMORY_MAPPED);
}

static enum sparse_kind sparse_kind_of(const struct allocation *allocation)
{
    if (!allocation || allocation->info.kind == MEMORY_REGISTERED)
        return SPARSE_FOREIGN;
    return allocation->share          ? SPARSE_SHARED
           : is_on_device(allocation) ? SPARSE_PRIVATE
                                      : SPARSE_EXPOSED;
}

/* What a copy did that bears on skipped kernels. */
enum { MET_HOST = 1, READ_UNKNOWN = 2 };

static unsigned move(struct piece to, struct piece from, size_t size)
{
    bool is_known = !from.allocation || known_holds(from.allocation->known, from.offset, size);
    bool to_device = is_on_device(to.allocation);

    /* An operator asks what its kernels made, such as a count. Zero asks least of what follows. */
    if (this_claim.launches && !to_device && is_on_device(from.allocation)) {
        this_claim.has_guessed = true;
        memset(to.bytes, 0, size);
        return 0;
    }
    sparse_copy(to.bytes, from.bytes, size, sparse_kind_of(to.allocation));
    /* A constant that gets a kernel's result is no better than that. */
    if (!is_known && to_device && to.allocation->known->reach == KNOWN_UNREACHED)
        known_extend(to.allocation->known, KNOWN_BY_COPY);
    if (to.allocation)
        known_mark(to.allocation->known, to.offset, size, is_known);
    if (!is_known && !to_device)
        flag_read(from.allocation->info.base + from.offset, to.bytes, size);
    if (!to_device)
        return MET_HOST | (is_known ? 0 : READ_UNKNOWN);
    if (is_on_device(from.allocation))
        return 0;
    skipped_upload(to.bytes, size);
    return MET_HOST;
}

static bool is_valid_row(const char *to, const char *from, size_t size, unsigned sides)
{
    return !size || (is_valid(to, size, sides & MEMORY_HOST_TO_DEVICE, true) &&
                     is_valid(from, size, sides & MEMORY_DEVICE_TO_HOST, false));
}

static unsigned move_row(char *to, const char *from, size_t size)
{
    unsigned effects = 0;

    for (size_t done = 0; done < size;) {
        struct piece source = piece_at(from + done, size - done);
        struct piece target = piece_at(to + done, source.size);

        effects |= move(target, source, target.size);
        done += target.size;
    }
    return effects;
}

static char *row_of(const struct memory_box *box, size_t y, size_t z)
{
    return (char *)((uintptr_t)box->base + ((box->z + z) * box->height + box->y + y) * box->pitch +
                    box->x);
}

/* Every row is checked before the first is moved. Without `effects`, none is. */
static int copy_rows(const struct transfer_copy *copy, unsigned *effects)
{
    unsigned sides = copy->direction;
    const struct extent *extent = &copy->extent;
    PROCESS_LOCKED;

    if (sides > MEMORY_ANY_DIRECTION)
        return STATUS_INVALID_DIRECTION;
    /* A side that starts in an allocation must stay in one. */
    sides |= (allocation_find(row_of(&copy->to, 0, 0), 1) ? MEMORY_HOST_TO_DEVICE : 0) |
             (allocation_find(row_of(&copy->from, 0, 0), 1) ? MEMORY_DEVICE_TO_HOST : 0);
    for (int is_moving = 0; is_moving <= (effects != NULL); is_moving++) {
        for (size_t z = 0; extent->height && z < extent->depth; z++) {
            for (size_t y = 0; y < extent->height; y++) {
                char *to = row_of(&copy->to, y, z), *from = row_of(&copy->from, y, z);

                if (is_moving)
                    *effects |= move_row(to, from, extent->width);
                else if (!is_valid_row(to, from, extent->width, sides))
                    return STATUS_INVALID_VALUE;
            }
        }
    }
    return STATUS_SUCCESS;
}

int transfer_check_copy(const struct transfer_copy *copy)
{
    return copy_rows(copy, NULL);
}

int transfer_copy(const struct transfer_copy *copy)
{
    unsigned effects = 0;
    int error = copy_rows(copy, &effects);

    if (effects & READ_UNKNOWN)
        skipped_report("device memory was read");
    /* Programs lean on a copy to wait for the kernels before it. */
    if (effects & MET_HOST)
        skipped_wait();
    return error;
}

static bool kernel_reaches(const char *address, size_t size, bool is_written)
{
    return is_valid(address, size, true, is_written) ||
           (context_device(this_thread.admitted)->property[PROP_pageableMemoryAccess] &&
            !allocation_find(address, 1) && is_valid(address, size, false, is_written) &&
            allocation_is_hosts(address, size));
}

int effect_load(void *to, size_t room, const void *from, size_t size, struct effect_run *run)
{
    PROCESS_LOCKED;

    if (!kernel_reaches(from, size, false))
        return STATUS_ILLEGAL_ADDRESS;
    struct piece piece = piece_at(from, size);
    size_t blank = sparse_blank(piece.bytes, piece.size) / room * room;
    *run = (struct effect_run){.size = blank ?: MIN(size, room)};
    for (size_t done = 0; done < run->size; done += piece.size) {
        piece = piece_at((const char *)from + done, run->size - done);
        if (!blank)
            memcpy((char *)to + done, piece.bytes, piece.size);
        if (piece.allocation && !known_holds(piece.allocation->known, piece.offset, piece.size))
            strcpy(run->skipped, *blame_kernel() ? blame_kernel() : "?");
    }
    run->is_zero = blank || (!*(char *)to && memcmp(to, (char *)to + 1, run->size - 1) == 0);
    return STATUS_SUCCESS;
}

int effect_store(void *to, const void *from, const struct effect_run *run)
{
    PROCESS_LOCKED;

    if (!kernel_reaches(to, run->size, true))
        return STATUS_ILLEGAL_ADDRESS;
    if (*run->skipped && this_thread.is_in_claimed)
        return STATUS_SUCCESS;
    if (*run->skipped) {
        blame_set(run->skipped);
        if (!allocation_find(to, 1))
            skipped_pageable(to);
    }
    for (size_t done = 0; done < run->size;) {
        struct piece piece = piece_at((char *)to + done, run->size - done);
        enum sparse_kind kind = sparse_kind_of(piece.allocation);

        if (run->is_zero)
            sparse_zero(piece.bytes, piece.size, kind);
        else if (from)
            sparse_copy(piece.bytes, (const char *)from + done, piece.size, kind);
        if (*run->skipped)
            allocation_expose(piece.allocation);
        if (piece.allocation)
            known_mark(piece.allocation->known, piece.offset, piece.size, !*run->skipped);
        done += piece.size;
    }
    return STATUS_SUCCESS;
}

static void fill_piece(struct piece piece, unsigned value, unsigned width)
{
    known_mark(piece.allocation->known, piece.offset, piece.size, true);
    if (!(value << (32 - 8 * width))) {
        sparse_zero(piece.bytes, piece.size, sparse_kind_of(piece.allocation));
        return;
    }
    sparse_forget(piece.bytes, piece.size);
    if (width == 1)
        memset(piece.bytes, (int)value, piece.size);
    else
        for (size_t at = 0; at < piece.size; at += width)
            memcpy(piece.bytes + at, &value, piece.size - at < width ? piece.size - at : width);
}

static void fill_row(char *to, size_t size, unsigned value, unsigned width)
{
    for (size_t done = 0; done < size;) {
        struct piece piece = piece_at(to + done, size - done);

        if (piece.allocation)
            fill_piece(piece, value, width);
        done += piece.size;
    }
}

/* Rows with no gap between them are filled as one, and so are such slices. */
static struct extent joined(const struct memory_box *box, struct extent extent)
{
    size_t size;

    if (extent.width != box->pitch || __builtin_mul_overflow(extent.width, extent.height, &size))
        return extent;
    extent.width = size;
    if (extent.height == box->height && !__builtin_mul_overflow(size, extent.depth, &size))
        return (struct extent){size, 1, 1};
    return (struct extent){extent.width, !!extent.height, extent.depth};
}

static int fill_rows(const struct transfer_fill *fill, bool writes)
{
    unsigned alignment = dialects[this_thread.admitted->vendor].fills_unaligned ? 1 : fill->element;
    struct extent extent = fill->extent;
    PROCESS_LOCKED;

    if (__builtin_mul_overflow(extent.width, fill->element, &extent.width))
        return STATUS_INVALID_VALUE;
    extent = joined(&fill->to, extent);
    size_t size = extent.width;
    for (int is_filling = 0; is_filling <= writes; is_filling++) {
        for (size_t z = 0; extent.height && z < extent.depth; z++) {
            for (size_t y = 0; y < extent.height; y++) {
                char *to = row_of(&fill->to, y, z);

                if (is_filling)
                    fill_row(to, size, fill->value, fill->element);
                else if ((uintptr_t)to % alignment || (size && !is_valid(to, size, true, true)))
                    return STATUS_INVALID_VALUE;
            }
        }
    }
    return STATUS_SUCCESS;
}

int transfer_check_fill(const struct transfer_fill *fill)
{
    return fill_rows(fill, false);
}

int transfer_fill(const struct transfer_fill *fill)
{
    return fill_rows(fill, true);
}
