/* Shape expressions: "EXPR;KEY;VALUE". The first two are also tried as shapes. */
#include <devcap/cost.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size), *rest = text, *printed, *again;
    const char *parts[3];
    for (size_t i = 0; i < 3; i++)
        parts[i] = rest ? strsep(&rest, ";") : "1";

    const devcap_substitution rule = {parts[1], parts[2]};
    if (devcap_expr(parts[0], &rule, 1, DEVCAP_SHOW_ASSUMPTIONS, &printed) == DEVCAP_OK) {
        /* What was printed must parse, though it may pass a limit. */
        if (devcap_expr(printed, NULL, 0, 0, &again) == DEVCAP_INVALID &&
            !strstr(devcap_why(), "limit"))
            abort();
        free(again);
    }
    free(printed);

    int64_t flops;
    devcap_flops(&(devcap_operation){"conv", parts, 2, .stride = parts[2]}, &flops, NULL);
    devcap_flops(&(devcap_operation){"addmm", parts, .shape_count = 3}, &flops, NULL);
    free(text);
    return 0;
}
