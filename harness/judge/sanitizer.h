/* Reads one report of ASan, UBSan, TSan, LSan or MSan. Free the results with g_free(). */
#pragma once

#include "harness/judge/stack.h"

/* "AddressSanitizer: heap-buffer-overflow", without what differs from run to run. */
char *sanitizer_headline(const char *report);

/* Its first stack, as symbols_describe() gives one; `python` are the thread's frames. */
char *sanitizer_stack(struct symbols *symbols, const char *report, const GArray *python,
                      const char *folder, char **culprit);
