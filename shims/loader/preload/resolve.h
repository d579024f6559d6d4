/* What the preload does for the audit module, which cannot call libc. */
#pragma once

#include <stdbool.h>
#include <string.h>

/* Returns a function of the fake runtime of this major version, or NULL. A positive `version` is
 * the release of the static runtime that it stands in for. */
typedef void *resolve_function(const char *name, int major, int version);

/* Returns the function that this thread's present call of `original` goes to instead. */
typedef void *wrap_function(void *original);

/* Whether `path` is that of the module torch._C, which every import of PyTorch initialises. */
static inline bool is_torch_module(const char *path)
{
    const char *found = strstr(path, "torch/_C.");

    return found && (found == path || found[-1] == '/');
}

resolve_function gpufault_resolve __attribute__((visibility("default")));
wrap_function gpufault_wrap_module __attribute__((visibility("default")));
