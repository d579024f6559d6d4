/* Rules: FUNCTION:action[:filter…]. */
#pragma once

#include <glib.h>

#include "shims/world/world.h"

/* Fills a zeroed rule, but for its text, from the fields of fields_split(). `functions` holds the
 * ids that the head covers, and is narrowed. On failure, `offset` says where. */
gboolean rule_parse(const GArray *fields, GArray *functions, struct world_rule *rule,
                    unsigned *offset, GError **error);

/* As functions_match(), but a misspelt name may also be one of the NULL-terminated `others`. */
GArray *functions_match_among(const char *pattern, const char *what, const char *const *others,
                              GError **error);
