/* Turns the parts of a case into requests to its worker. The caller sets their flags. */
#pragma once

#include "harness/process/channel.h"
#include "harness/scenario/scenario.h"

void request_setup(struct message *message, const struct scenario_case *made);
void request_library(struct message *message, const struct scenario_case *made);

/* For any step but a `fault`. `faults` are those in force, for a command's environment. */
void request_step(struct message *message, const struct scenario_case *made,
                  const struct step *step, const char *const *faults);
