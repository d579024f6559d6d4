/* Takes out of a program's output what differs from run to run, so that outputs can be compared. */
#pragma once

#include <glib.h>

struct mask;

/* `ignore_regexes` are those of --ignore: NULL or NULL-terminated. The error quotes a bad one. */
struct mask *mask_new(const char *const *ignore_regexes, GError **error);
void mask_free(struct mask *mask);
typedef struct mask Mask;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mask, mask_free)

/* The text with <time>, <pid>, <address> and <name> in place of such things, and without what is
 * ignored or a line that this leaves blank. It may be NULL or hold any bytes; the result is UTF-8.
 * Free with g_free(). */
char *mask_apply(const struct mask *mask, const char *text);

/* The same with nothing ignored. */
char *mask_usual(const char *text);

/* Turns offsets in a masked line into offsets in the line itself, which must be UTF-8. */
void mask_locate(const struct mask *mask, const char *line, gsize *offsets, unsigned count);
