/* Device, managed and pinned memory. Functions return an enum status; those that allocate
 * need an admitted context. */
#pragma once

#include "shims/model/allocation.h"
#include "shims/model/context.h"

CORE_EXPORT int memory_allocate(void **pointer, size_t size);
CORE_EXPORT int memory_allocate_pitched(void **pointer, size_t *pitch, size_t width, size_t height);
CORE_EXPORT int memory_allocate_managed(void **pointer, size_t size, unsigned flags);
CORE_EXPORT int memory_allocate_pinned(void **pointer, size_t size, unsigned flags);
CORE_EXPORT int memory_register(void *pointer, size_t size, unsigned flags);
CORE_EXPORT int memory_free(void *pointer);
CORE_EXPORT int memory_free_pinned(void *pointer);
CORE_EXPORT int memory_unregister(void *pointer);
CORE_EXPORT int memory_get_info(size_t *available, size_t *total);

/* Describes the allocation that holds an address. */
CORE_EXPORT bool memory_find(const void *address, struct memory_info *info);
CORE_EXPORT int memory_address_range(void **base, size_t *size, const void *address);
CORE_EXPORT int memory_pinned_address(void **address, void *host);
CORE_EXPORT int memory_pinned_flags(unsigned *flags, const void *host);

/* Accepts advice or a prefetch, which change nothing here, for managed memory. */
CORE_EXPORT int memory_advise(const void *address, size_t size);

/* The program has waited for the device, and may now read managed memory. Returns 0. */
CORE_EXPORT int memory_synchronize(void);

/* For the model itself: an allocation in stream order, and with the process lock a context's end.
 */
int memory_allocate_in(void **pointer, size_t size, struct context *context);
void memory_free_context(const struct context *context);
