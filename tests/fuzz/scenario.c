/* Fuzzes scenario files: whatever loads must also make its cases and their requests. */
#include <stdint.h>
#include <stdlib.h>

#include "harness/process/request.h"

enum { CASES_TRIED = 8 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct message message;
    g_autoptr(Suite) suite = suite_new();
    g_autoptr(GError) error = NULL;

    if (!suite_add_text(suite, "/nonexistent/fuzz.yaml", (const char *)data, size, &error)) {
        if (!error)
            abort();
        return 0;
    }
    for (unsigned i = 0; i < MIN(suite_count(suite), CASES_TRIED); i++) {
        g_autoptr(ScenarioCase) made = suite_case(suite, i, NULL);

        if (!made || !g_utf8_validate(made->name, -1, NULL))
            abort();
        for (const struct step *step = made->steps; step < made->steps + made->step_count; step++) {
            if (step->kind != STEP_FAULT)
                request_step(&message, made, step, made->fault_texts);
            if (step->expect.returns)
                g_free(c_expected_describe(step->expect.returns));
        }
    }
    return 0;
}
