/* The fault engine: finds the rule that a call meets, and carries out its actions. */
#pragma once

#include "shims/gate/request.h"

/* Counts the call for each rule that it matches, and returns the first whose when= it meets. */
const struct world_rule *inject_match(const struct gate_request *request);

/* Carries out delay= and hang. */
void inject_wait(const struct world_rule *rule);

/* These return what the call returns. */
int inject_error(const struct world_rule *rule, const struct gate_request *request);
int inject_value(const struct world_rule *rule, const struct gate_request *request);

/* The error that a rule gives the cuInit that a CUDA runtime makes as it starts, or 0. */
int inject_runtime_init(void);
