/* Finds where the memory of a paused command has its process id. */
#pragma once

#include <glib.h>

#include "shims/world/warmth.h"

/* Fills in `owners` and `lends_pid`. FALSE if the memory cannot be read, or has too many locks. */
gboolean heap_find_id(struct warmth *warmth);
