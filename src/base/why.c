/* The reason for each thread's latest refusal. It allocates nothing, to work without memory. */
#include "base/why.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static __thread struct {
    int device, major; /* a refuse_major() that `text` does not show yet, if `major` is not 0 */
    char text[WHY_SIZE];
} reason;

const char *devcap_why(void)
{
    if (reason.major)
        devcap_fail(DEVCAP_UNAVAILABLE,
                    "device %d has compute capability %d.x, and %d is not an accepted major",
                    reason.device, reason.major, reason.major);
    return reason.text;
}

devcap_status devcap_fail(devcap_status status, const char *format, ...)
{
    char text[WHY_SIZE]; /* an argument may be the previous reason */
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (length >= WHY_SIZE)
        strcpy(text + WHY_SIZE - sizeof "...", "...");
    strcpy(reason.text, text);
    reason.major = 0;
    return status;
}

bool refuse_major(int device, int major)
{
    reason.device = device;
    reason.major = major;
    return false;
}
