/* Reads tracebacks as Python 3.8 and later print them. One that a program caught and logged starts
 * in the function that caught it, and an uncaught one where the program or thread began. */
#include "harness/judge/traceback.h"

#include <stdlib.h>
#include <string.h>

#include "harness/judge/python_frames.h"

#define HEADER "Traceback (most recent call last):"

enum { LONGEST_SUMMARY = 200 };

/* How a traceback is chained to the one before it. */
enum link { LINK_NONE, LINK_CONTEXT, LINK_CAUSE };

struct traceback {
    char *summary;
    char *own, *innermost; /* frames, described; the first may be NULL */
    gboolean ends_program, ends_thread;
};

static void clear_traceback(struct traceback *traceback)
{
    g_free(traceback->summary);
    g_free(traceback->own);
    g_free(traceback->innermost);
}

void uncaught_clear(struct uncaught *uncaught)
{
    g_clear_pointer(&uncaught->summary, g_free);
    g_clear_pointer(&uncaught->cause, g_free);
}

/* `  File "app.py", line 12, in pick` */
static void add_frame(GArray *frames, const char *line)
{
    static const char start[] = "  File \"", middle[] = "\", line ", end[] = ", in ";
    const char *number = g_str_has_prefix(line, start) ? g_strrstr(line, middle) : NULL;
    char *rest;

    if (!number || number < line + strlen(start))
        return;
    unsigned long place = strtoul(number + strlen(middle), &rest, 10);
    if (!g_str_has_prefix(rest, end))
        return;
    line += strlen(start);
    struct python_frame frame = {g_strdup(rest + strlen(end)), g_strndup(line, number - line),
                                 place};
    g_array_append_val(frames, frame);
}

static void reverse(GArray *frames)
{
    struct python_frame *all = (struct python_frame *)frames->data;

    for (unsigned i = 0; i < frames->len / 2; i++) {
        struct python_frame outer = all[i];

        all[i] = all[frames->len - 1 - i];
        all[frames->len - 1 - i] = outer;
    }
}

/* Takes the lines after a header. All may have one margin: a rank's "[rank0]: ", or a group's bar.
 */
static gboolean read_traceback(char ***lines, struct traceback *traceback)
{
    g_autoptr(GArray) frames = python_frames_new();
    const char *first = **lines, *file = first ? strstr(first, "  File \"") : NULL;
    size_t margin = file ? file - first : 0;

    for (; file && **lines && !strncmp(**lines, first, margin) && (**lines)[margin] == ' ' &&
           !g_str_has_suffix(**lines, HEADER);
         ++*lines)
        add_frame(frames, **lines + margin);
    if (!frames->len || !**lines || strncmp(**lines, first, margin) != 0)
        return FALSE;
    const char *summary = **lines + margin;
    if (!*summary || strcspn(summary, " ") < strcspn(summary, ":"))
        return FALSE;
    const char *start = g_array_index(frames, struct python_frame, 0).function;
    reverse(frames);
    const struct python_frame *own = python_frames_own(frames);
    *traceback =
        (struct traceback){g_strdup(summary), own ? python_frame_describe(own) : NULL,
                           python_frame_describe((struct python_frame *)frames->data),
                           !strcmp(start, "<module>") || !strcmp(start, "_run_module_as_main"),
                           !strcmp(start, "_bootstrap_inner") || !strcmp(start, "_bootstrap")};
    return TRUE;
}

static char *type_of(const struct traceback *traceback)
{
    return g_strndup(traceback->summary, strcspn(traceback->summary, ":"));
}

static void inherit(struct traceback *later, const struct traceback *earlier, enum link link)
{
    g_autofree char *type = type_of(earlier);
    /* A pool of processes raises its worker's exception again, from the original. */
    gboolean is_repeat = link == LINK_CAUSE && !strcmp(later->summary, earlier->summary);

    if (link != LINK_NONE && earlier->own && (is_repeat || !later->own)) {
        g_free(later->own);
        later->own = g_strdup(earlier->own);
    }
    /* A group says little, so its first member speaks for it. */
    if (link == LINK_NONE && g_str_has_suffix(type, "ExceptionGroup")) {
        later->ends_program |= earlier->ends_program;
        later->ends_thread |= earlier->ends_thread;
    }
}

static struct uncaught word(const struct traceback *traceback)
{
    g_autofree char *type = type_of(traceback);
    g_autofree char *start =
        g_utf8_make_valid(traceback->summary, (gssize)strnlen(traceback->summary, LONGEST_SUMMARY));

    return (struct uncaught){
        g_strconcat(start, strlen(traceback->summary) > LONGEST_SUMMARY ? "..." : "", NULL),
        g_strconcat(type, " in ", traceback->own ?: traceback->innermost, NULL)};
}

static GStrv split_without_colour(const char *text)
{
    g_autoptr(GRegex) colour =
        g_regex_new("\\e\\[[\\d;]{0,20}m|\\r$", G_REGEX_RAW | G_REGEX_MULTILINE,
                    G_REGEX_MATCH_NEWLINE_LF, NULL);
    g_autofree char *plain = g_regex_replace_literal(colour, text, -1, 0, "", 0, NULL);
    GPtrArray *lines = g_ptr_array_new();

    /* Not g_strsplit(), whose search is slow under a sanitizer. */
    for (char *rest = plain, *line; (line = strsep(&rest, "\n"));)
        g_ptr_array_add(lines, g_strdup(line));
    g_ptr_array_add(lines, NULL);
    return (GStrv)g_ptr_array_free(lines, FALSE);
}

struct uncaught traceback_find(const char *text, gboolean has_failed)
{
    struct uncaught found = {0};
    struct traceback last = {0}, next;
    gboolean has_ended_program = FALSE;
    enum link link = LINK_NONE;

    if (!strstr(text, HEADER))
        return found;
    g_auto(GStrv) lines = split_without_colour(text);
    for (char **rest = lines; *rest;) {
        const char *line = *rest++;

        if (strstr(line, "The above exception was the direct cause of the following exception"))
            link = LINK_CAUSE;
        else if (strstr(line, "During handling of the above exception, another exception occurred"))
            link = LINK_CONTEXT;
        if (!g_str_has_suffix(line, HEADER) || !read_traceback(&rest, &next))
            continue;
        if (last.summary)
            inherit(&next, &last, link);
        clear_traceback(&last);
        last = next;
        link = LINK_NONE;
        if (last.ends_program ? !has_failed : !last.ends_thread || has_ended_program)
            continue;
        has_ended_program = last.ends_program;
        uncaught_clear(&found);
        found = word(&last);
    }
    clear_traceback(&last);
    return found;
}
