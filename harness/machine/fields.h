/* The small language that --gpu and --fault share: HEAD:key=value:flag, with \xNN for any byte. */
#pragma once

#include <glib.h>

#include "harness/input/suggest.h"

enum { FIELDS_MAX_TEXT = 64 << 10 };

struct field {
    char *key;
    char *value; /* NULL without "=" */
    unsigned key_offset, value_offset;
};

/* Splits text[start..end) at colons into a GArray of struct field; the first is the head, and all
 * of it is its key. On failure, `offset` says where. */
GArray *fields_split(const char *text, unsigned start, unsigned end, unsigned *offset,
                     GError **error);

/* Replaces each \xNN, and leaves any other backslash. Free with g_free(). */
char *fields_unescape(const char *text, gsize length);

/* Sets an error and returns FALSE. */
gboolean fields_fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A decimal or 0x integer within bounds. `what` names it in the error. */
gboolean fields_integer(const char *what, const char *text, gint64 least, gint64 most,
                        gint64 *value, GError **error);

/* The same, or true, false, or a size such as 1.5GiB. */
gboolean fields_quantity(const char *what, const char *text, gint64 least, gint64 most,
                         gint64 *value, GError **error);

/* Reads "12", "12.4" or "550.54.15" into `parts`, and returns how many there are; 0 for other text.
 */
unsigned fields_version(const char *text, int parts[3]);
