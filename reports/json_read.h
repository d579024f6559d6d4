/* Reads results.json back. */
#pragma once

#include "reports/results.h"

/* `name` stands for the file in errors. Keys that this release does not know are passed over. */
struct results *results_parse(const char *name, const char *bytes, size_t length, GError **error);

/* The report in a folder, unless its run was interrupted. */
struct results *results_read(const char *folder, GError **error);
