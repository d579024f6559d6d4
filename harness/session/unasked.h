/* Names the libraries and symbols that `missing:` took away, and that nothing then missed. */
#pragma once

#include <glib.h>

#include "shims/world/world.h"

/* A warning for each of the faults in force; NULL if there are none. Free with g_strfreev(). */
GStrv unasked_warnings(const struct world *world);

/* Call it before the faults become `next`. Notes the warnings of those that are not carried on. */
void unasked_settle(struct world *world, const struct world_faults *next);
