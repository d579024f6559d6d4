/* Joins reports. */
#pragma once

#include "reports/results.h"

/* Adds to `whole`, which is empty, the results.json of each of the NULL-terminated `folders`. */
gboolean merge_reports(struct results *whole, const char *const *folders, GError **error);
