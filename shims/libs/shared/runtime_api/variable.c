/* A program's __device__ and __constant__ variables. */
#include "shims/libs/shared/runtime_api/runtime.h"

FAKE(NEEDS_NOTHING, RUNTIMES(__cudaRegisterVar, __hipRegisterVar), struct module *module,
     const void *host, UNUSED void *device, const char *name, UNUSED int external, size_t size,
     UNUSED int constant, UNUSED int global)
{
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

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaGetSymbolAddress, hipGetSymbolAddress), char **address,
     const void *host)
{
    return locate(address, host, 0, 0);
}

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaGetSymbolSize, hipGetSymbolSize), size_t *size, const void *host)
{
    const struct symbol *variable = module_registered(host, false);

    if (!variable || !size)
        return variable ? STATUS_INVALID_VALUE : STATUS_INVALID_SYMBOL;
    *size = variable->size;
    return STATUS_SUCCESS;
}

static int copy_to(const void *host, const void *from, size_t size, size_t offset, int direction,
                   const struct stream *stream)
{
    char *address;

    if (direction == MEMORY_HOST_TO_HOST || direction == MEMORY_DEVICE_TO_HOST)
        return STATUS_INVALID_DIRECTION;
    return locate(&address, host, offset, size)
               ?: work_copy(stream, address, from, size, direction);
}

static int copy_from(void *to, const void *host, size_t size, size_t offset, int direction,
                     const struct stream *stream)
{
    char *address;

    if (direction == MEMORY_HOST_TO_HOST || direction == MEMORY_HOST_TO_DEVICE)
        return STATUS_INVALID_DIRECTION;
    return locate(&address, host, offset, size) ?: work_copy(stream, to, address, size, direction);
}

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaMemcpyToSymbol, hipMemcpyToSymbol), const void *host,
     const void *from, size_t size, size_t offset, int direction)
{
    return copy_to(host, from, size, offset, direction, NULL);
}

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaMemcpyFromSymbol, hipMemcpyFromSymbol), void *to, const void *host,
     size_t size, size_t offset, int direction)
{
    return copy_from(to, host, size, offset, direction, NULL);
}

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaMemcpyToSymbolAsync, hipMemcpyToSymbolAsync), const void *host,
     const void *from, size_t size, size_t offset, int direction, const struct stream *stream)
{
    return copy_to(host, from, size, offset, direction, stream);
}

FAKE(NEEDS_CONTEXT, RUNTIMES(cudaMemcpyFromSymbolAsync, hipMemcpyFromSymbolAsync), void *to,
     const void *host, size_t size, size_t offset, int direction, const struct stream *stream)
{
    return copy_from(to, host, size, offset, direction, stream);
}
