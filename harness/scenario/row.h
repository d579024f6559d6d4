/* Lays one row of a matrix over its scenario. */
#pragma once

#include "harness/machine/platform.h"
#include "harness/scenario/substitute.h"

/* Whether the scenario substitutes `matrix.compute` anywhere. It takes a walk of the whole. */
gboolean row_reads_compute(const struct yaml_node *node);

/* The document with the values of `context`'s row in place of the keys that they override, and its
 * expressions substituted. NULL on failure. */
const struct yaml_node *row_apply(const struct yaml_node *document, gboolean reads_compute,
                                  struct substitution *context);

/* Whether stored scenarios may have this scenario key in a matrix as a variable of their own. */
gboolean row_may_own(const char *key);

/* As platform_judge(), for a scalar under any of those keys. */
enum platform_verdict row_judge(const char *key, const struct yaml_node *value, const char **meant);
