/* Goes by the names of the frames' files. */
#include "harness/judge/python_frames.h"

#include <stdlib.h>
#include <string.h>

#include "harness/judge/mask.h"
#include "shims/world/packages.h"
#include "shims/world/stack.h"

enum author { AUTHOR_OTHER, AUTHOR_COMMAND_LINE, AUTHOR_USER };

static void clear_frame(void *data)
{
    struct python_frame *frame = data;

    g_free(frame->function);
    g_free(frame->file);
}

GArray *python_frames_new(void)
{
    GArray *frames = g_array_new(FALSE, FALSE, sizeof(struct python_frame));

    g_array_set_clear_func(frames, clear_frame);
    return frames;
}

GArray *python_frames_read(const char **stack)
{
    GArray *frames = python_frames_new();

    while (**stack == STACK_PYTHON_MARK) {
        size_t length = strcspn(*stack, "\n");
        g_autofree char *line = g_utf8_make_valid(*stack + 1, (gssize)length - 1);
        g_auto(GStrv) fields = g_strsplit(line, "\t", 3);

        *stack += length + ((*stack)[length] == '\n');
        if (g_strv_length(fields) < 3 || g_str_has_suffix(fields[2], "/gpufault/python/worker.py"))
            continue;
        struct python_frame frame = {g_strdup(fields[1]), g_strdup(fields[2]),
                                     strtoul(fields[0], NULL, 10)};
        g_array_append_val(frames, frame);
    }
    return frames;
}

static const struct python_frame *frame_at(const GArray *frames, unsigned index)
{
    return &g_array_index(frames, struct python_frame, index);
}

/* pip writes a package's commands beside the interpreter. */
static gboolean is_installed_command(const char *file)
{
    g_autofree char *folder = g_path_get_dirname(file);
    g_autofree char *interpreter = g_build_filename(folder, "python3", NULL);

    return g_str_has_suffix(folder, "/bin") && g_file_test(interpreter, G_FILE_TEST_EXISTS);
}

static enum author author_of(const GArray *frames, unsigned index)
{
    const char *file = frame_at(frames, index)->file;

    /* Libraries too make code of strings, but then the program does not start in one. */
    if (*file == '<')
        return (g_str_has_prefix(file, "<string>") || g_str_has_prefix(file, "<stdin>")) &&
                       !strcmp(file, frame_at(frames, frames->len - 1)->file)
                   ? AUTHOR_COMMAND_LINE
                   : AUTHOR_OTHER;
    /* Cython's names are relative to wherever the package was built. */
    return packages_hold(file) || g_pattern_match_simple("*.pyx", file) ||
                   g_pattern_match_simple("*.px?", file) || is_installed_command(file)
               ? AUTHOR_OTHER
               : AUTHOR_USER;
}

const struct python_frame *python_frames_own(const GArray *frames)
{
    for (enum author author = AUTHOR_USER; author > AUTHOR_OTHER; author--)
        for (unsigned i = 0; i < frames->len; i++)
            if (author_of(frames, i) == author)
                return frame_at(frames, i);
    return NULL;
}

static gboolean ends_with_gap(const GPtrArray *lines)
{
    return lines->len && !strcmp(lines->pdata[lines->len - 1], PYTHON_FRAMES_GAP);
}

void python_frames_add_lines(const GArray *frames, GPtrArray *lines)
{
    enum { MOST = 5 };
    const struct python_frame *own = python_frames_own(frames);
    gboolean has_gap = FALSE;
    unsigned shown = 0;

    for (unsigned i = 0; i < frames->len; i++) {
        const struct python_frame *frame = frame_at(frames, i);
        gboolean is_inner = own && frame < own;
        /* Of a package, where it was and what the user called. */
        gboolean tells = is_inner ? i == 0 || frame + 1 == own || frame_at(frames, 0) + 3 == own
                                  : !own || author_of(frames, i) != AUTHOR_OTHER;

        if (!tells || g_str_has_prefix(frame->file, "<frozen importlib")) {
            has_gap = TRUE;
            continue;
        }
        shown += !is_inner;
        if ((has_gap || shown > MOST) && !ends_with_gap(lines))
            g_ptr_array_add(lines, g_strdup(PYTHON_FRAMES_GAP));
        if (shown > MOST)
            return;
        g_ptr_array_add(lines, python_frame_describe(frame));
        has_gap = FALSE;
    }
}

/* An installed file as it is imported, and any other by its name. */
static const char *short_name(const char *file)
{
    const char *package = g_strrstr(file, "-packages/"), *name = strrchr(file, '/');

    if (package)
        return package + strlen("-packages/");
    if (!name)
        return file;
    if (g_str_has_prefix(name, "/__"))
        return (g_strrstr_len(file, name - file, "/") ?: file - 1) + 1;
    return name + 1;
}

char *python_frame_place(const struct python_frame *frame)
{
    g_autofree char *file = mask_usual(frame->file);

    return g_strdup_printf("%s:%u", short_name(file), frame->line);
}

char *python_frame_describe(const struct python_frame *frame)
{
    g_autofree char *place = python_frame_place(frame);

    return g_strdup_printf("%s (%s)", frame->function, place);
}
