/* Lays out what is known about one case. */
#include "reports/details.h"

#include <string.h>

enum { OUTPUT_LINES = 20 };

void details_append_printable(GString *out, const char *text, gboolean keep_lines)
{
    for (const char *next; *text; text = next) {
        gunichar c = g_utf8_get_char(text);

        next = g_utf8_next_char(text);
        if (keep_lines && c == '\r' && *next == '\n')
            continue;
        if (c == 0xfffe || c == 0xffff)
            g_string_append_printf(out, "\\u%04x", c);
        else if (g_unichar_iscntrl(c) && c != '\t' && !(keep_lines && c == '\n'))
            g_string_append_printf(out, "\\x%02x", c);
        else
            g_string_append_len(out, text, next - text);
    }
}

char *details_one_line(const char *text)
{
    GString *out = g_string_new(NULL);

    details_append_printable(out, text, FALSE);
    return g_string_free(out, FALSE);
}

/* Puts `first` before the first line of `text`, and `rest` before the others. */
static void append_lines(GString *out, const char *first, const char *rest, const char *text)
{
    g_autoptr(GString) printable = g_string_new(NULL);

    details_append_printable(printable, text, TRUE);
    for (const char *line = printable->str, *prefix = first; *line; prefix = rest) {
        size_t length = strcspn(line, "\n");

        g_string_append(out, prefix);
        g_string_append_len(out, line, length);
        g_string_append_c(out, '\n');
        line += length + (line[length] != '\0');
    }
}

static void append_section(GString *out, const char *title, const char *prefix, const char *text)
{
    if (!*text)
        return;
    g_string_append_printf(out, "  %s:\n", title);
    append_lines(out, prefix, prefix, text);
}

static void append_output(GString *out, const char *stream, const char *text)
{
    const char *start = text + strlen(text);
    unsigned lines = 0;

    while (start > text && !(start[-1] == '\n' && *start && ++lines == OUTPUT_LINES))
        start--;

    g_autofree char *title = g_strconcat(start > text ? "end of " : "", stream, NULL);
    append_section(out, title, "    | ", start);
}

void details_append(GString *out, const struct result *result)
{
    static const char hanging[] = "            ";
    g_autoptr(GString) place = g_string_new("  ");

    if (*result->file) {
        details_append_printable(place, result->file, FALSE);
        if (result->line)
            g_string_append_printf(place, ":%u", result->line);
        g_string_append(place, ": ");
    }
    append_lines(out, place->str, "    ",
                 *result->message ? result->message : outcome_names[result->outcome]);
    append_lines(out, "  expected: ", hanging, result->expected);
    append_lines(out, "  actual:   ", hanging, result->actual);
    append_lines(out, "  gpu:      ", hanging, result->gpu);
    append_lines(out, "  faults:   ", hanging, result->faults);
    append_section(out, "stack", "    ", result->stack);
    append_section(out, "the failed call came from", "    ", result->fault_stack);
    append_section(out, "last GPU calls", "    ", result->calls);
    append_output(out, "stdout", result->out);
    append_output(out, "stderr", result->err);
    /* Indenting a later line would change the quoted word that it is part of. */
    append_lines(out, "  reproduce: ", "", result->reproduce);
}
