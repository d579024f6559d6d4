/* Splits machine specs and faults into fields, and reads the values in them. */
#include "harness/machine/fields.h"

#include <string.h>

#define DIGITS "0123456789"

gboolean fields_fail(GError **error, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(HARNESS_ERROR, 0, format, arguments));
    va_end(arguments);
    return FALSE;
}

static gboolean is_escape(const char *text, gsize left)
{
    return left >= 4 && text[0] == '\\' && text[1] == 'x' && g_ascii_isxdigit(text[2]) &&
           g_ascii_isxdigit(text[3]);
}

char *fields_unescape(const char *text, gsize length)
{
    char *bytes = g_malloc(length + 1), *out = bytes;

    for (gsize i = 0; i < length; i++) {
        if (is_escape(text + i, length - i)) {
            *out++ =
                (char)(g_ascii_xdigit_value(text[i + 2]) << 4 | g_ascii_xdigit_value(text[i + 3]));
            i += 3;
        } else {
            *out++ = text[i];
        }
    }
    *out = '\0';
    return bytes;
}

static void clear_field(void *data)
{
    struct field *field = data;

    g_free(field->key);
    g_free(field->value);
}

static gboolean check_bytes(const char *text, unsigned start, unsigned end, unsigned *offset,
                            GError **error)
{
    *offset = start;
    if (end > FIELDS_MAX_TEXT)
        return fields_fail(error, "this is longer than the limit of %d bytes", FIELDS_MAX_TEXT);
    for (; *offset < end; ++*offset) {
        if (text[*offset] == '\\' && !is_escape(text + *offset, end - *offset))
            return fields_fail(error, "a backslash must start \\xNN; write one as \\x5c");
        if (text[*offset] == ',')
            return fields_fail(error, "a comma lists alternatives only in 'gpufault matrix'; "
                                      "in a value, write it as \\x2c");
    }
    return TRUE;
}

GArray *fields_split(const char *text, unsigned start, unsigned end, unsigned *offset,
                     GError **error)
{
    if (!check_bytes(text, start, end, offset, error))
        return NULL;

    GArray *fields = g_array_new(FALSE, FALSE, sizeof(struct field));
    g_array_set_clear_func(fields, clear_field);
    for (unsigned at = start; at <= end;) {
        const char *colon = memchr(text + at, ':', end - at);
        unsigned stop = colon ? colon - text : end;
        const char *equals = fields->len ? memchr(text + at, '=', stop - at) : NULL;
        unsigned key_end = equals ? equals - text : stop;
        struct field field = {fields_unescape(text + at, key_end - at), NULL, at, at};

        if (equals) {
            field.value_offset = key_end + 1;
            field.value = fields_unescape(equals + 1, stop - field.value_offset);
        }
        g_array_append_val(fields, field);
        at = stop + 1;
    }
    return fields;
}

static gboolean read_integer(const char *text, gint64 *value)
{
    gboolean hex = g_ascii_strncasecmp(text, "0x", 2) == 0;

    return g_ascii_string_to_signed(text + (hex ? 2 : 0), hex ? 16 : 10, G_MININT64, G_MAXINT64,
                                    value, NULL);
}

gboolean fields_integer(const char *what, const char *text, gint64 least, gint64 most,
                        gint64 *value, GError **error)
{
    if (read_integer(text, value) && *value >= least && *value <= most)
        return TRUE;
    return fields_fail(error,
                       "%s must be a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT
                       ", not '%.200s'",
                       what, least, most, text);
}

/* The bytes in "GiB", "G" (the same) or "GB" (a power of ten); 0 if it is no unit. */
static gint64 unit_size(const char *unit)
{
    static const char prefixes[] = "kmgt";
    const char *prefix = *unit ? strchr(prefixes, g_ascii_tolower(*unit)) : NULL;

    if (!prefix)
        return g_ascii_strcasecmp(unit, "b") == 0;

    gboolean decimal = g_ascii_strcasecmp(unit + 1, "b") == 0;
    gint64 size = !unit[1] || decimal || g_ascii_strcasecmp(unit + 1, "ib") == 0;
    for (const char *step = prefixes; step <= prefix; step++)
        size *= decimal ? 1000 : 1024;
    return size;
}

gboolean fields_quantity(const char *what, const char *text, gint64 least, gint64 most,
                         gint64 *value, GError **error)
{
    size_t digits = strspn(text, DIGITS ".");
    gint64 unit = unit_size(text + digits + (text[digits] == ' '));
    g_autofree char *number = g_strndup(text, digits);
    char *end;
    double size = g_ascii_strtod(number, &end) * (double)unit;

    if (g_ascii_strcasecmp(text, "true") == 0 || g_ascii_strcasecmp(text, "false") == 0)
        *value = g_ascii_tolower(*text) == 't';
    else if (digits && unit && !*end && size < 0x1p62)
        *value = (gint64)size;
    else if (!read_integer(text, value))
        return fields_fail(error, "%s must be a whole number or a size such as 2GiB, not '%.200s'",
                           what, text);
    if (*value < least || *value > most)
        return fields_fail(
            error, "%s must be from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT ", not '%.200s'",
            what, least, most, text);
    return TRUE;
}

unsigned fields_version(const char *text, int parts[3])
{
    enum { MOST_DIGITS = 5 };

    parts[0] = parts[1] = parts[2] = 0;
    for (unsigned count = 0; count < 3; count++) {
        size_t digits = strspn(text, DIGITS);

        if (!digits || digits > MOST_DIGITS)
            return 0;
        parts[count] = (int)g_ascii_strtoll(text, NULL, 10);
        text += digits;
        if (!*text)
            return count + 1;
        if (*text++ != '.')
            return 0;
    }
    return 0;
}
