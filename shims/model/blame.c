/* Keeps the name. */
#include "shims/model/blame.h"

#include <stdatomic.h>
#include <string.h>

#include "shims/world/joined.h"

static char last_kernel[WORLD_TEXT];
static atomic_bool is_set;

const char *blame_kernel(void)
{
    return last_kernel;
}

void blame_set(const char *kernel)
{
    *stpncpy(last_kernel, kernel, sizeof last_kernel - 1) = '\0';
    is_set = true;
    if (!this_world->has_skipped)
        this_world->has_skipped = true;
}

bool blame_is_set(void)
{
    return is_set;
}
