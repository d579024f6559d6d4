/* The --report folder. A report is written beside the earlier one and then renamed over it, so a
 * failure leaves that one whole. Files that gpufault did not write are never replaced or removed.
 */
#pragma once

#include "reports/results.h"

/* Makes the folder, and fails if folder_write() is bound to. */
gboolean folder_check(const char *folder, gboolean with_coverage, GError **error);

gboolean folder_write(const char *folder, const struct results *results, GError **error);
