/* Tells which device memory means nothing because a kernel was skipped. A kernel could write
 * anywhere, so only what was allocated or written since the last one is known. Everything needs
 * the process lock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { KNOWN_SPANS = 8 };

/* The spans of an allocation that hold meaningful data, as of this many skipped kernels. */
struct known {
    uint64_t launches;
    unsigned next_span;
    struct span {
        size_t start, end;
    } spans[KNOWN_SPANS];
};

void skipped_launch(const char *kernel);

/* Records that a span was overwritten, with meaningful data or not. */
void skipped_mark(struct known *record, size_t offset, size_t size, bool known);
bool skipped_is_known(const struct known *record, size_t offset, size_t size);

/* Notes the finding: `what` happened after the last skipped kernel. */
void skipped_report(const char *what);
