/* The axes of `matrix`. An axis is an array of the texts that one flag may take. */
#pragma once

#include <glib.h>

/* Appends an empty axis, and returns it. */
GPtrArray *axes_add(GPtrArray *axes);

/* Adds the alternatives of a list with commas. A group of GPUs can take overrides: nvidia:count=2.
 */
void axis_add(GPtrArray *axis, const char *flag, const char *list);

/* A GFunc. */
void axis_drop_repeats(void *axis, void *unused);

/* Of their combinations; at most G_MAXINT. */
guint64 axes_count(const GPtrArray *axes);

/* A value of each axis, NULL for an empty one, and then NULL. Free only the array. */
char **axes_pick(const GPtrArray *axes, unsigned number);
