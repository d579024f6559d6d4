/* Operator schemas. */
#include <devcap/dispatch.h>

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    devcap_schema *schema;
    const devcap_value *values[DEVCAP_MAX_ARGUMENTS];
    const devcap_argument arguments[] = {{NULL, {.kind = DEVCAP_INT}},
                                         {"x", {.kind = DEVCAP_NONE}}};
    if (devcap_schema_parse(text, &schema) == DEVCAP_OK)
        devcap_schema_zip(schema, arguments, 2, values);
    devcap_schema_free(schema);
    free(text);
    return 0;
}
