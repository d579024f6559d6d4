/* Picks the user's own frame from the reader's stack. */
#include "harness/judge/reader.h"

#include "harness/judge/python_frames.h"

char *reader_line(struct symbols *symbols, const struct world *world, const char *folder)
{
    if (!world->note_count)
        return NULL;
    g_autofree char *stack = g_strndup(world->reader_stack, sizeof world->reader_stack);
    const char *native = stack;
    g_autoptr(GArray) python = python_frames_read(&native);
    char *culprit;

    if (python->len)
        return python_frame_place(python_frames_own(python) ?: (struct python_frame *)python->data);
    g_free(symbols_describe(symbols, native, folder, &culprit));
    return culprit;
}
