#pragma once

#include "base/text.h"
#include "logic/tree.h"

/* The problem type as Tensile 4.33 completes it, with defaults and derived values and without
 * unknown keys, which it lists in `dropped`. False, with the tree's status set, if it is invalid.
 */
bool problem_complete(struct tree *tree, const struct node *given, struct node *completed,
                      struct text *dropped);
