/* Errors in what a user wrote, and the nearest known name for one that is misspelt. */
#pragma once

#include <glib.h>

/* The domain of every harness error; its code is always 0, as only the text is used. */
#define HARNESS_ERROR g_quark_from_static_string("gpufault")

/* The entry of the NULL-terminated `known` nearest to `name`, ignoring case; NULL if it is empty.
 */
const char *suggest_nearest(const char *name, const char *const *known);

/* Whether `name` is so near to `known` that it is probably a slip of the hand. */
gboolean suggest_is_slip(const char *name, const char *known);

/* Sets "unknown WHAT 'NAME'; did you mean 'NEAREST'?" and returns FALSE. */
gboolean suggest_unknown(GError **error, const char *what, const char *name,
                         const char *const *known);
