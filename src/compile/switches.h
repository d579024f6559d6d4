/* The DEVCAP_* variables, which are read at each use. */
#pragma once

#include <stdbool.h>
#include <stdlib.h>

/* NULL if it is unset or empty. */
static inline const char *switch_text(const char *name)
{
    const char *value = secure_getenv(name);
    return value && *value ? value : NULL;
}

/* As in CuPy, only the integer 1 is true. */
static inline bool switch_is_on(const char *name)
{
    const char *value = switch_text(name);
    char *end;
    return value && strtol(value, &end, 10) == 1 && !*end;
}
