/* Leaves out packages' frames, and the exception's text where it would only be repeated. */
#include "reports/brief.h"

#include <string.h>

#include "reports/details.h"
#include "shims/world/packages.h"

#define FRAME "  File \""

enum { LONGEST_MESSAGE = 200 };

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');

    return end + (*end != '\0');
}

/* Past an installed frame and its source; NULL if `line` starts no such frame. */
static const char *skip_installed(const char *line)
{
    if (!g_str_has_prefix(line, FRAME))
        return NULL;
    g_autofree char *file = g_strndup(line + strlen(FRAME), strcspn(line + strlen(FRAME), "\"\n"));

    if (!packages_hold(file))
        return NULL;
    do
        line = next_line(line);
    while (strncmp(line, "    ", 4) == 0);
    return line;
}

/* Of each run of installed frames only the innermost stays, and only if it ends its traceback. */
static char *fold_frames(const char *text)
{
    GString *out = g_string_new(NULL);

    while (*text) {
        const char *last = text, *end = text;
        unsigned count = 0;

        for (const char *next; (next = skip_installed(end)); end = next, count++)
            last = end;
        if (count && g_str_has_prefix(end, FRAME))
            last = end;
        else if (count)
            count--;
        else
            end = next_line(text);
        if (count)
            g_string_append_printf(out, "  ... %u installed frame%s\n", count,
                                   count == 1 ? "" : "s");
        g_string_append_len(out, last, end - last);
        text = end;
    }
    return g_string_free(out, FALSE);
}

static char *cut_headline(const char *message)
{
    const char *rest = strchrnul(message, '\n');

    if (g_utf8_strlen(message, rest - message) <= LONGEST_MESSAGE)
        return g_strdup(message);
    return g_strdup_printf("%.*s...%s",
                           (int)(g_utf8_offset_to_pointer(message, LONGEST_MESSAGE) - message),
                           message, rest);
}

void brief_append(GString *out, const struct result *result)
{
    struct result brief = *result;
    g_autofree char *stack = fold_frames(result->stack), *err = fold_frames(result->err);
    g_autofree char *headline = cut_headline(result->message);

    brief.stack = stack;
    brief.err = err;
    if (strstr(stack, FRAME)) {
        brief.message = headline;
        brief.actual = "";
    }
    details_append(out, &brief);
}
