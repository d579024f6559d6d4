/* Tells which device memory means nothing because a kernel was skipped. A kernel could write
 * anywhere, so only what was allocated or written since the last one is known. Everything needs
 * the process lock. */
#pragma once

#include "shims/model/allocation.h"

void skipped_launch(const char *kernel);

/* Records that a span was overwritten, with meaningful data or not. */
void skipped_mark(struct allocation *allocation, size_t offset, size_t size, bool known);
bool skipped_is_known(const struct allocation *allocation, size_t offset, size_t size);

/* Notes the finding: `what` happened after the last skipped kernel. */
void skipped_report(const char *what);
