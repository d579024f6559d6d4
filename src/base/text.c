#include "base/text.h"
#include "base/why.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void text_append(struct text *text, const void *bytes, size_t length)
{
    if (text->status != DEVCAP_OK)
        return;
    size_t needed = text->length + length;
    if (text->limit && needed > text->limit << 20) {
        text->status = fail(DEVCAP_INVALID, "larger than the limit of %zu MiB", text->limit);
        return;
    }
    if (needed >= text->capacity) {
        char *grown = realloc(text->bytes, 2 * needed + 64);
        if (!grown) {
            text->status = fail_memory();
            return;
        }
        text->bytes = grown;
        text->capacity = 2 * needed + 64;
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->bytes[text->length = needed] = '\0';
}

void text_add(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_add_number(struct text *text, int64_t number)
{
    char digits[24];
    text_append(text, digits, snprintf(digits, sizeof digits, "%" PRId64, number));
}

devcap_status text_finish(struct text *text, char **string)
{
    text_add(text, "");
    if (text->status != DEVCAP_OK)
        free(text->bytes);
    *string = text->status == DEVCAP_OK ? text->bytes : NULL;
    return text->status;
}
