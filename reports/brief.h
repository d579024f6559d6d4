/* Shortens a failure that has a Python traceback, for the terminal. Reports keep the whole. */
#pragma once

#include "reports/results.h"

/* As details_append(). */
void brief_append(GString *out, const struct result *result);
