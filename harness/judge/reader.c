/* Picks the user's own frame from the reader's stacks. */
#include "harness/judge/reader.h"

#include <string.h>

static gboolean is_installed(const char *frame)
{
    return g_regex_match_simple(
        "^<frozen |/(site|dist)-packages/|/lib(64)?/python3|/lib/gpufault/python/", frame,
        G_REGEX_RAW, 0);
}

static char *python_line(const struct world *world)
{
    g_autofree char *text = g_strndup(world->reader_python, sizeof world->reader_python);
    g_auto(GStrv) frames = g_strsplit(g_strchomp(text), "\n", -1);
    char **frame = frames;

    while (*frame && is_installed(*frame))
        frame++;
    return *frames ? g_filename_display_basename(*frame ?: *frames) : NULL;
}

static char *native_line(struct symbols *symbols, const struct world *world, const char *folder)
{
    g_autofree char *stack = g_strndup(world->reader_stack, sizeof world->reader_stack);
    char *culprit;

    g_free(symbols_describe(symbols, stack, folder, &culprit));
    return culprit;
}

char *reader_line(struct symbols *symbols, const struct world *world, const char *folder)
{
    if (!world->note_count)
        return NULL;
    return python_line(world) ?: native_line(symbols, world, folder);
}
