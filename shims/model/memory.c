/* Allocates and frees memory, and counts it against its device. */
#include "shims/model/memory.h"

#include <sys/mman.h>

#include "shims/model/process.h"
#include "shims/model/skipped.h"
#include "shims/model/usage.h"

enum { GRANULE = 512 };

static size_t managed_count;

static size_t rounded(size_t size)
{
    return (size + GRANULE - 1) / GRANULE * GRANULE;
}

static void release(const struct allocation *allocation)
{
    if (allocation->index >= 0)
        usage_return(allocation->index, rounded(allocation->info.size));
    if (allocation->info.kind == MEMORY_REGISTERED)
        return;
    if (allocation->bytes)
        munmap(allocation->bytes, allocation->info.size);
    if (allocation->info.base && allocation->info.base != allocation->bytes)
        munmap(allocation->info.base, allocation->info.size);
}

static int allocate(void **pointer, size_t size, enum memory_kind kind, struct context *context,
                    unsigned flags)
{
    struct allocation made = {.info = {kind, NULL, size, context, context->ordinal, flags, 0}};
    int index = platform_index(context->vendor, context->ordinal);
    /* Managed memory can outgrow a GPU that pages it in on demand. */
    bool counted = kind == MEMORY_DEVICE ||
                   (kind == MEMORY_MANAGED &&
                    (!context_device(context)->property[PROP_concurrentManagedAccess] ||
                     platform_health(context->vendor, context->ordinal)->full));
    PROCESS_LOCKED;

    if (!pointer)
        return STATUS_INVALID_VALUE;
    if (!size) {
        *pointer = NULL;
        return STATUS_SUCCESS;
    }
    if (rounded(size) < size || (counted && !usage_take(index, rounded(size))))
        return STATUS_OUT_OF_MEMORY;
    made.index = counted ? index : -1;
    made.bytes = allocation_reserve(size, true);
    made.info.base = kind == MEMORY_DEVICE ? allocation_reserve(size, false) : made.bytes;
    if (!made.bytes || !made.info.base || !allocation_add(&made)) {
        release(&made);
        return STATUS_OUT_OF_MEMORY;
    }
    managed_count += kind == MEMORY_MANAGED;
    *pointer = made.info.base;
    return STATUS_SUCCESS;
}

int memory_allocate(void **pointer, size_t size)
{
    return allocate(pointer, size, MEMORY_DEVICE, this_thread.admitted, 0);
}

int memory_allocate_in(void **pointer, size_t size, struct context *context)
{
    if (!context_device(context)->property[PROP_memoryPoolsSupported])
        return STATUS_NOT_SUPPORTED;
    return allocate(pointer, size, MEMORY_DEVICE, context, 0);
}

int memory_allocate_pitched(void **pointer, size_t *pitch, size_t width, size_t height)
{
    size_t size;

    if (!pitch)
        return STATUS_INVALID_VALUE;
    if (rounded(width) < width || __builtin_mul_overflow(rounded(width), height, &size))
        return STATUS_OUT_OF_MEMORY;
    int error = memory_allocate(pointer, size);
    if (!error)
        *pitch = rounded(width);
    return error;
}

int memory_allocate_managed(void **pointer, size_t size, unsigned flags)
{
    enum { ATTACH_GLOBAL = 1, ATTACH_HOST = 2 };

    if (!size || (flags != ATTACH_GLOBAL && flags != ATTACH_HOST))
        return STATUS_INVALID_VALUE;
    /* HIP falls back to pinned memory. */
    if (this_thread.admitted->vendor == WORLD_NVIDIA &&
        !context_device(this_thread.admitted)->property[PROP_managedMemory])
        return STATUS_NOT_SUPPORTED;
    return allocate(pointer, size, MEMORY_MANAGED, this_thread.admitted, flags);
}

int memory_allocate_pinned(void **pointer, size_t size, unsigned flags)
{
    return allocate(pointer, size, MEMORY_PINNED, this_thread.admitted, flags);
}

int memory_register(void *pointer, size_t size, unsigned flags)
{
    struct context *context = this_thread.admitted;
    const struct allocation made = {
        .info = {MEMORY_REGISTERED, pointer, size, context, context->ordinal, flags, 0},
        .bytes = pointer,
        .index = -1,
    };
    PROCESS_LOCKED;

    if (!pointer || !size)
        return STATUS_INVALID_VALUE;
    if (allocation_find(pointer, size))
        return STATUS_ALREADY_REGISTERED;
    return allocation_add(&made) ? STATUS_SUCCESS : STATUS_OUT_OF_MEMORY;
}

static void destroy(struct allocation *allocation)
{
    managed_count -= allocation->info.kind == MEMORY_MANAGED;
    release(allocation);
    allocation_remove(allocation);
}

/* `kinds` has a bit for each kind that the call may free. */
static bool free_at(void *pointer, unsigned kinds)
{
    PROCESS_LOCKED;
    struct allocation *allocation = allocation_find(pointer, 1);

    if (!allocation || allocation->info.base != pointer || !(kinds & 1U << allocation->info.kind))
        return false;
    destroy(allocation);
    return true;
}

int memory_free(void *pointer)
{
    bool freed = !pointer || free_at(pointer, 1U << MEMORY_DEVICE | 1U << MEMORY_MANAGED);

    return freed ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

int memory_free_pinned(void *pointer)
{
    return !pointer || free_at(pointer, 1U << MEMORY_PINNED) ? STATUS_SUCCESS
                                                             : STATUS_INVALID_VALUE;
}

int memory_unregister(void *pointer)
{
    if (!pointer)
        return STATUS_INVALID_VALUE;
    return free_at(pointer, 1U << MEMORY_REGISTERED) ? STATUS_SUCCESS : STATUS_NOT_REGISTERED;
}

void memory_free_context(const struct context *context)
{
    for (struct allocation *allocation = allocation_first(), *next; allocation; allocation = next) {
        next = allocation->next;
        if (allocation->info.context == context)
            destroy(allocation);
    }
}

int memory_get_info(size_t *available, size_t *total)
{
    const struct context *context = this_thread.admitted;
    size_t size = context_device(context)->property[PROP_totalGlobalMem];

    if (available)
        *available = size - usage_bytes(platform_index(context->vendor, context->ordinal));
    if (total)
        *total = size;
    return STATUS_SUCCESS;
}

bool memory_find(const void *address, struct memory_info *info)
{
    PROCESS_LOCKED;
    const struct allocation *allocation = allocation_find(address, 1);

    if (allocation)
        *info = allocation->info;
    return allocation;
}

int memory_address_range(void **base, size_t *size, const void *address)
{
    struct memory_info info;

    if (!memory_find(address, &info))
        return STATUS_NOT_FOUND;
    if (base)
        *base = info.base;
    if (size)
        *size = info.size;
    return STATUS_SUCCESS;
}

int memory_pinned_flags(unsigned *flags, const void *host)
{
    struct memory_info info;

    if (!flags || !memory_find(host, &info) || !memory_is_on_host(info.kind))
        return STATUS_INVALID_VALUE;
    *flags = info.flags;
    return STATUS_SUCCESS;
}

int memory_pinned_address(void **address, void *host)
{
    unsigned flags;
    int error = address ? memory_pinned_flags(&flags, host) : STATUS_INVALID_VALUE;

    if (!error)
        *address = host;
    return error;
}

int memory_advise(const void *address, size_t size)
{
    struct memory_info info;

    if (!memory_find(address, &info))
        return context_device(this_thread.admitted)->property[PROP_pageableMemoryAccess] && address
                   ? STATUS_SUCCESS
                   : STATUS_INVALID_VALUE;
    bool fits = size && size <= info.size - ((const char *)address - info.base);
    return info.kind == MEMORY_MANAGED && fits ? STATUS_SUCCESS : STATUS_INVALID_VALUE;
}

int memory_synchronize(void)
{
    PROCESS_LOCKED;

    /* The host reads managed memory without a call, so waiting for it is the last thing we see. */
    for (struct allocation *at = allocation_first(); managed_count && at; at = at->next) {
        if (at->info.kind == MEMORY_MANAGED && !skipped_is_known(&at->known, 0, at->info.size)) {
            skipped_report("managed memory was handed back to the host");
            break;
        }
    }
    return STATUS_SUCCESS;
}
