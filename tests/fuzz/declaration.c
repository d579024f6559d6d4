/* Fuzzes the parser of C declarations. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "harness/scenario/ctypes.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    unsigned offset;
    g_autofree struct c_function *function = c_function_parse(text ?: "", &offset, &error);

    if (!function == !error || offset > size)
        abort();
    for (unsigned i = 0; function && i < function->parameter_count; i++)
        g_free(c_type_name(function->parameters[i]));
    return 0;
}
