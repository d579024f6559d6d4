/* Checks a case's `requires`. */
#pragma once

#include "harness/scenario/scenario.h"

/* A table for the answers, since asking Python takes a while. */
GHashTable *requires_new_answers(void);

/* Why the case cannot run here, or NULL if it can. `python` is --python, or NULL. `answers` owns
 * the text. */
const char *requires_unmet(const struct scenario_case *made, const char *python,
                           GHashTable *answers);
