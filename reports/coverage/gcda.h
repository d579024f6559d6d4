/* Sums of gcc's .gcda files. A process for each case, gcov's or gcov-tool's, would cost more than
 * the case. The format is described in gcc/gcov-io.h; this reads that of gcc 9 and later. */
#pragma once

#include <glib.h>

/* How a .gcno file and its .gcda files start. */
struct gcov_header {
    guint32 magic, version;
    guint32 stamp; /* of the compilation */
};

struct gcda;

struct gcda *gcda_new(void);
void gcda_free(struct gcda *sum);

/* Adds the arc counters of a file's contents, which must be aligned as malloc()'s are. FALSE if it
 * is damaged, in which case its first functions may have been added. */
gboolean gcda_add(struct gcda *sum, const void *bytes, size_t length);

/* The sum as a file's contents, or NULL if nothing was added. */
GBytes *gcda_bytes(const struct gcda *sum);
