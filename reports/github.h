/* What GitHub Actions shows of a run. Elsewhere these do nothing. */
#pragma once

#include "reports/results.h"

/* Stops the runner from taking commands from standard output, where names and a subject's output
 * are about to appear. Returns what github_report() needs to undo that, or NULL. */
char *github_pause_commands(void);

/* Prints an annotation for each finding and appends the job summary. Frees `pause`. */
void github_report(const struct results *results, char *pause);
