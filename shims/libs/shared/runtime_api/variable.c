/* A program's __device__ and __constant__ variables. */
#include "shims/libs/shared/runtime_api/runtime.h"
#include "shims/model/memory.h"

REGISTRATION(void, RegisterVar, struct module *module, const void *host, void *device,
             const char *name, int external, size_t size)
{
    (void)device, (void)external;
    module_register_variable(module, host, name, size);
}

/* The device address of a range within a variable. */
static int locate(char **address, const void *host, size_t offset, size_t size)
{
    struct symbol *variable = module_registered(host, false);
    void *base;
    int error = variable ? module_variable_address(&base, variable) : STATUS_INVALID_SYMBOL;

    if (error || !address || offset > variable->size || size > variable->size - offset)
        return error ?: STATUS_INVALID_VALUE;
    *address = (char *)base + offset;
    return STATUS_SUCCESS;
}

RUNTIME(NEEDS_CONTEXT, GetSymbolAddress, char **address, const void *host)
{
    return locate(address, host, 0, 0);
}

RUNTIME(NEEDS_CONTEXT, GetSymbolSize, size_t *size, const void *host)
{
    const struct symbol *variable = module_registered(host, false);

    if (!variable || !size)
        return variable ? STATUS_INVALID_VALUE : STATUS_INVALID_SYMBOL;
    *size = variable->size;
    return STATUS_SUCCESS;
}

static int copy_to(const void *host, const void *from, size_t size, size_t offset, int direction)
{
    char *address;

    if (direction == MEMORY_HOST_TO_HOST || direction == MEMORY_DEVICE_TO_HOST)
        return STATUS_INVALID_DIRECTION;
    return locate(&address, host, offset, size) ?: memory_copy(address, from, size, direction);
}

static int copy_from(void *to, const void *host, size_t size, size_t offset, int direction)
{
    char *address;

    if (direction == MEMORY_HOST_TO_HOST || direction == MEMORY_HOST_TO_DEVICE)
        return STATUS_INVALID_DIRECTION;
    return locate(&address, host, offset, size) ?: memory_copy(to, address, size, direction);
}

RUNTIME_AS(NEEDS_CONTEXT, MemcpyToSymbol, copy_to);
RUNTIME_AS(NEEDS_CONTEXT, MemcpyFromSymbol, copy_from);

RUNTIME(NEEDS_CONTEXT, MemcpyToSymbolAsync, const void *host, const void *from, size_t size,
        size_t offset, int direction, const struct stream *stream)
{
    return stream_check(stream) ?: copy_to(host, from, size, offset, direction);
}

RUNTIME(NEEDS_CONTEXT, MemcpyFromSymbolAsync, void *to, const void *host, size_t size,
        size_t offset, int direction, const struct stream *stream)
{
    return stream_check(stream) ?: copy_from(to, host, size, offset, direction);
}
