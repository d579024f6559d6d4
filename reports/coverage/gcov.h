/* Turns counters into lines, with gcc's gcov or the program that $GCOV names. */
#pragma once

#include "reports/coverage.h"

/* Adds the lines of the .gcno files `notes`, which are relative to `folder`. One without a .gcda
 * file beside it never ran. System headers and lines marked LCOV_EXCL_… are left out. */
gboolean gcov_read(struct coverage *coverage, const char *folder, const GPtrArray *notes,
                   gboolean with_fault, GError **error);
