#include "answer.h"

#include <stdio.h>

const char *answer(devcap_status status, const char *text)
{
    static const char *const names[] = {
        "OK",           "UNAVAILABLE", "INVALID",        "NOT_FOUND", "NOT_IMPLEMENTED",
        "PRECONDITION", "OVERFLOW",    "COMPILE_FAILED", "IO_ERROR",  "NO_MEMORY"};
    static char line[2048];
    if (status == DEVCAP_OK)
        snprintf(line, sizeof line, "%s", text);
    else
        snprintf(line, sizeof line, "%s: %s", names[status], devcap_why());
    return line;
}
