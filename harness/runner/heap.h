/* Finds where the memory of a paused command has its process id. */
#pragma once

#include <glib.h>

#include "shims/world/warmth.h"

/* Takes the lines of its `maps` in /proc, and fills in `owners` and `lends_pid`. FALSE if the
 * memory cannot be read, or has too many locks. */
gboolean heap_find_id(struct warmth *warmth, GStrv maps);
