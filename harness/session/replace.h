/* Replaces the faults of a world that processes are running in. */
#pragma once

#include <glib.h>

#include "shims/world/world.h"

/* world_set_faults(), in turn with whoever else is doing that to the world at `path`. Notes what
 * the old faults never met. */
gboolean replace_in_world(struct world *world, const char *path, const struct world_faults *faults,
                          unsigned kept, GError **error);
