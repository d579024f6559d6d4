/* Rules: FUNCTION:action[:filter…]. */
#pragma once

#include <glib.h>

#include "shims/world/world.h"

/* Fills a zeroed rule, but for its text, from the fields of fields_split(). `functions` holds the
 * ids that the head covers, and is narrowed. On failure, `offset` says where. */
gboolean rule_parse(const GArray *fields, GArray *functions, struct world_rule *rule,
                    unsigned *offset, GError **error);

/* Fails if it has a value= that none of its functions' results can hold. */
gboolean rule_check_value(const struct world_rule *rule, GError **error);

/* Says that a pattern matches nothing, with the nearest function or of the NULL-terminated
 * `others`. Returns FALSE. */
gboolean functions_fail(const char *pattern, const char *what, const char *const *others,
                        GError **error);
