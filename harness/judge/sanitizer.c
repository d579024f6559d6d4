/* Picks the error and the frames out of the text that a sanitizer's runtime printed. */
#include "harness/judge/sanitizer.h"

#include <string.h>

#include "harness/judge/python_frames.h"

/* The expansion of the first match, or NULL. */
static char *extract(const char *pattern, const char *text, const char *expansion)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;

    return g_regex_match(regex, text, 0, &match)
               ? g_match_info_expand_references(match, expansion, NULL)
               : NULL;
}

#define COLOUR "(?:\\e\\[\\d+m)*"

char *sanitizer_headline(const char *report)
{
    return extract("^.* runtime error: " COLOUR "(.*?)(?:: | of -?\\d| -?\\d|\\e|\n|$)", report,
                   "UndefinedBehaviorSanitizer: \\1")
               ?: extract("(?:ERROR|WARNING): (\\w+Sanitizer: .*?)(?= on | \\(| 0x|:|\\e|\n|$)", report, "\\1")
                      ?: g_strdup("LeakSanitizer: a leak");
}

static gboolean is_runtime(const char *frame)
{
    return g_regex_match_simple(
        "libsanitizer/|compiler-rt/|/lib\\w+san\\.so|libclang_rt\\.|libgpufault|/lib/gpufault/"
        "|[ /]shims/"
        "|/libc\\.so|/sysdeps/|/csu/|/nptl/| (__interceptor_|__[a-z]+san|__sanitizer|_start "
        "|operator new|(m|c|re)alloc |free )",
        frame, G_REGEX_RAW, 0);
}

/* `pattern` finds the frame's file in `text`. */
static void note_source(struct symbols *symbols, const char *frame, const char *pattern,
                        const char *text, const char *folder)
{
    g_autofree char *file = frame ? extract(pattern, text, "\\1") : NULL;

    if (file)
        symbols_note_source(symbols, frame, file, folder);
}

/* "#0 0x55 in main /src/app.c:13:5", from TSan "#0 main /src/app.c:13 (app+0x11)", and without a
 * symboliser "#0 0x55  (/src/app+0x11)". */
static char *read_frame(struct symbols *symbols, const char *line, const char *folder)
{
    char *frame = extract(
        "#\\d+ (?:0x\\w+ in )?([^(]+?)(\\(.*)? (?:\\S*/)?([^/ ]+?:[1-9]\\d*)(?::\\d+)?(?: \\(|$)",
        line, "\\1 (\\3)");
    g_autofree char *place = frame ? NULL : extract("\\((/.*)\\+0x(\\w+)\\)", line, "\\2 \\1");
    g_autofree char *culprit = NULL;

    note_source(symbols, frame, " (/.+?|\\S+?):[1-9]\\d*(?::\\d+)?(?: \\(|$)", line, folder);
    if (!place)
        return frame ?: extract("#\\d+ (\\S+) .*(\\(\\S+\\+0x\\w+\\))", line, "\\1 \\2");
    /* It has already stepped back into the call. */
    g_autofree char *recorded = g_strdup_printf(
        "%" G_GINT64_MODIFIER "x%s", g_ascii_strtoull(place, NULL, 16) + 1, strchr(place, ' '));
    return symbols_describe(symbols, recorded, folder, &culprit);
}

static gboolean is_interpreters(const char *frame)
{
    return g_regex_match_simple("/(lib)?python3[^/]*\\+0x|/_ctypes[./]|/libffi| _?Py(Eval|Object)_",
                                frame, G_REGEX_RAW, 0);
}

char *sanitizer_stack(struct symbols *symbols, const char *report, const GArray *python,
                      const char *folder, char **culprit)
{
    g_auto(GStrv) lines = g_strsplit(report, "\n", -1);
    g_autoptr(GPtrArray) stack = g_ptr_array_new_with_free_func(g_free);
    gboolean has_begun = FALSE;

    for (char **line = lines; *line; line++) {
        gboolean is_frame = (*line)[strspn(*line, " ")] == '#';
        gboolean is_pythons = is_frame && python->len && is_interpreters(*line);

        if (is_frame ? is_pythons && (stack->len || strstr(*line, " _PyEval_")) : has_begun)
            break;
        has_begun = is_frame;
        g_autofree char *frame = is_frame && !is_pythons && !is_runtime(*line)
                                     ? read_frame(symbols, *line, folder)
                                     : NULL;
        if (frame && *frame && !g_str_has_prefix(frame, "_start "))
            g_ptr_array_add(stack, g_steal_pointer(&frame));
    }
    /* UBSan gives only a place, unless it is asked for more. */
    char *place = stack->len ? NULL
                             : extract("([^/\\e]*?)(:\\d+)?(:\\d+)?:" COLOUR " runtime error",
                                       report, "\\1\\2");
    note_source(symbols, place, "(?m)^" COLOUR "(.+?):\\d+(?::\\d+)?:" COLOUR " runtime error",
                report, folder);
    if (place)
        g_ptr_array_add(stack, place);
    python_frames_add_lines(python, stack);
    *culprit = stack->len ? g_strndup(stack->pdata[0], strcspn(stack->pdata[0], "\n")) : NULL;
    g_ptr_array_add(stack, NULL);
    return g_strjoinv("\n", (char **)stack->pdata);
}
