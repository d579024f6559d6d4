/* The counters that a subject's process leaves. */
#include <stdint.h>

#include "reports/coverage/gcda.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree void *aligned = g_memdup2(data, size);
    struct gcda *sum = gcda_new();

    gcda_add(sum, aligned, size);
    gcda_add(sum, aligned, size / 2);
    g_bytes_unref(gcda_bytes(sum));
    gcda_free(sum);
    return 0;
}
