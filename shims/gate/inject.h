/* The fault engine: finds the rule that a call meets, and carries out its actions. */
#pragma once

#include "shims/gate/request.h"

/* Counts the call for each rule that it matches, less those that name the function `unless` (-1 for
 * none). Returns the effect of the first whose when= it meets, or no actions. That is a copy, since
 * the rules can be replaced while the call waits. `is_first` is set if that rule had not fired
 * before. */
struct world_effect inject_match(const struct gate_request *request, int unless, bool *is_first);

/* Carries out delay= and hang. */
void inject_wait(const struct world_effect *effect);

/* These return what the call returns. */
int inject_error(const struct world_effect *effect, const struct gate_request *request);
int inject_value(const struct world_effect *effect, const struct gate_request *request);
