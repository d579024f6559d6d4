/* Takes a number as C or YAML spells it, with or without an "s". */
#include "harness/input/timeout.h"

#include <string.h>

#include "harness/input/yaml.h"

gboolean timeout_parse(const char *text, double *seconds)
{
    g_autofree char *number = g_strndup(text, strlen(text) - g_str_has_suffix(text, "s"));
    char *end;

    *seconds = g_ascii_strtod(number, &end);
    /* Only YAML has ".inf" and "0o17". */
    if (*end && !yaml_number(&(struct yaml_node){.kind = YAML_SCALAR, .text = number}, seconds))
        return FALSE;
    return *seconds > 0;
}
