/* A growing string. A failure sticks, so that only the end of a run of appends needs a check. */
#pragma once

#include <devcap/devcap.h>

/* All zero is empty, with no limit. */
struct text {
    char *bytes;
    size_t length, capacity;
    size_t limit; /* in MiB */
    devcap_status status;
};

void text_append(struct text *text, const void *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_add_number(struct text *text, int64_t number);

/* Hands over the string, which ends with a NUL, or frees it and gives NULL after a failure. */
devcap_status text_finish(struct text *text, char **string);
