/* results.json, as `merge` reads it, and then through every writer. */
#include <stdint.h>

#include "reports/json_read.h"
#include "reports/writers.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Results) results = results_parse("fuzz", (const char *)data, size, NULL);
    FILE *out = results ? fopen("/dev/null", "w") : NULL;

    if (!out)
        return 0;
    results_sort(results);
    write_json(out, results);
    write_junit(out, results);
    write_html(out, results);
    if (results->coverage)
        write_lcov(out, results);
    fclose(out);
    return 0;
}
