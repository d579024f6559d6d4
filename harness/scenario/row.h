/* Lays one row of a matrix over its scenario. */
#pragma once

#include "harness/machine/platform.h"
#include "harness/scenario/substitute.h"

/* The document with the values of `context`'s row in place of the keys that they override, and its
 * expressions substituted. NULL on failure. */
const struct yaml_node *row_apply(const struct yaml_node *document, struct substitution *context);

/* Whether stored scenarios may have this scenario key in a matrix as a variable of their own. */
gboolean row_may_own(const char *key);

/* As platform_judge(), for a scalar under any of those keys. */
enum platform_verdict row_judge(const char *key, const struct yaml_node *value, const char **meant);
