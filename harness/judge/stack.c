/* Joins a thread's native frames and its Python ones, and leaves out those that tell little. */
#include "harness/judge/stack.h"

#include <string.h>

#include "harness/judge/python_frames.h"
#include "shims/world/libraries.h"
#include "shims/world/packages.h"

enum owner { OWNER_SUBJECT, OWNER_SYSTEM, OWNER_PYTHON, OWNER_WORKER };

/* A stack's native part. */
struct native {
    GPtrArray *lines;
    int culprit, own; /* indexes in `lines`, or -1; the second is outside installed packages too */
    gboolean has_main;
};

static enum owner owner_of(const char *line)
{
    static const char *const prefixes[][16] = {
        [OWNER_SYSTEM] = {"libc.so", "libpthread.so", "libstdc++.so", "libgcc_s.so", "ld-linux",
                          "libgpufault", "libasan.so", "libtsan.so", "liblsan.so", "libubsan.so",
                          "libclang_rt.", "?"},
        [OWNER_PYTHON] = {"python3", "libpython3", "_ctypes.", "libffi"},
        [OWNER_WORKER] = {"gpufault-worker", "libgpufault-worker.so"},
    };
    const char *module = strchr(line, ' ');

    if (!module)
        return OWNER_WORKER;
    const char *name = (strrchr(module, '/') ?: module) + 1;
    for (enum owner owner = OWNER_WORKER; owner > OWNER_SUBJECT; owner--)
        for (const char *const *prefix = prefixes[owner]; *prefix; prefix++)
            if (g_str_has_prefix(name, *prefix))
                return owner;
    return library_named_like(name) ? OWNER_SYSTEM : OWNER_SUBJECT;
}

static void add_address(struct native *native, struct symbols *symbols, const char *line,
                        const char *folder)
{
    const char *module = strchr(line, ' ') + 1;
    g_autofree char *path = g_canonicalize_filename(module, folder);
    GPtrArray *lines = native->lines;

    if (!strcmp(module, "?")) {
        g_ptr_array_add(lines, g_strdup("? (outside any module)"));
        return;
    }
    /* A return address is past the call. */
    int first = symbols_add_lines(symbols, path, g_ascii_strtoull(line, NULL, 16) - 1, lines);
    if (owner_of(line) != OWNER_SUBJECT)
        return;
    if (native->culprit < 0)
        native->culprit = first;
    if (native->own < 0 && !packages_hold(path))
        native->own = first;
    native->has_main = g_str_has_prefix(lines->pdata[lines->len - 1], "main (");
}

/* Whether a frame of the interpreter runs Python code, and does not just serve an extension. */
static gboolean runs_python(struct symbols *symbols, const char *line, const char *folder)
{
    g_autofree char *path = g_canonicalize_filename(strchr(line, ' ') + 1, folder);

    return strstr(path, "/_ctypes.") ||
           g_str_has_prefix(symbols_name(symbols, path, g_ascii_strtoull(line, NULL, 16) - 1),
                            "_PyEval_Eval");
}

/* With `has_python`, it ends where Python's own frames take over. */
static struct native read_native(struct symbols *symbols, char **recorded, const char *folder,
                                 gboolean has_python)
{
    struct native native = {g_ptr_array_new_with_free_func(g_free), -1, -1, FALSE};
    enum owner previous = OWNER_SUBJECT;
    unsigned worth_showing = 0;

    for (char **line = recorded; *line && !native.has_main; line++) {
        enum owner owner = owner_of(*line);

        if (owner == OWNER_WORKER || (owner == OWNER_PYTHON && has_python &&
                                      (native.culprit >= 0 || runs_python(symbols, *line, folder))))
            break;
        if (owner != OWNER_PYTHON)
            add_address(&native, symbols, *line, folder);
        else if (previous != OWNER_PYTHON && !has_python)
            g_ptr_array_add(native.lines, g_strdup("(Python)"));
        if (owner == OWNER_SUBJECT || (owner == OWNER_PYTHON && !worth_showing))
            worth_showing = native.lines->len;
        previous = owner;
    }
    if (worth_showing)
        g_ptr_array_set_size(native.lines, (int)worth_showing);
    return native;
}

/* A program that embeds Python has frames of its own around the interpreter's. */
static void add_host(GPtrArray *lines, struct symbols *symbols, char **recorded, const char *folder)
{
    char **outside = NULL;

    for (char **line = recorded; *line; line++)
        if (owner_of(*line) == OWNER_PYTHON)
            outside = line + 1;
    if (!outside)
        return;
    struct native host = read_native(symbols, outside, folder, TRUE);
    if (host.has_main)
        g_ptr_array_extend_and_steal(lines, host.lines);
    else
        g_ptr_array_unref(host.lines);
}

/* Of a package's library two frames say where in it; of the user's own, a few more are shown. */
static void shorten_native(struct native *native)
{
    enum { MOST_OWN = 6 };
    GPtrArray *lines = native->lines;
    int inner_end = native->culprit + 2;

    if (native->culprit < 0)
        return;
    int end = native->own < 0 ? inner_end : native->own + MOST_OWN;
    if ((int)lines->len > end + 1) {
        g_ptr_array_set_size(lines, end);
        g_ptr_array_add(lines, g_strdup(PYTHON_FRAMES_GAP));
    }
    if (native->own > inner_end + 1) {
        g_ptr_array_remove_range(lines, inner_end, native->own - inner_end);
        g_ptr_array_insert(lines, inner_end, g_strdup(PYTHON_FRAMES_GAP));
    }
}

static char *describe(struct symbols *symbols, const char *stack, const char *folder,
                      gboolean prefers_own, char **site)
{
    g_autoptr(GArray) python = python_frames_read(&stack);
    g_auto(GStrv) recorded = g_strsplit(stack, "\n", -1);
    struct native native = read_native(symbols, recorded, folder, python->len > 0);
    g_autoptr(GPtrArray) lines = native.lines;
    const struct python_frame *own = python_frames_own(python);
    int chosen = prefers_own && (own || native.own >= 0) ? native.own : native.culprit;

    *site = chosen >= 0   ? g_strdup(lines->pdata[chosen])
            : python->len ? python_frame_describe(own ?: (struct python_frame *)python->data)
                          : NULL;
    if (chosen < 0 && own)
        symbols_note_source(symbols, *site, own->file, folder);
    if (python->len) {
        shorten_native(&native);
        python_frames_add_lines(python, lines);
        add_host(lines, symbols, recorded, folder);
    }
    g_ptr_array_add(lines, NULL);
    return g_strjoinv("\n", (char **)lines->pdata);
}

char *symbols_describe(struct symbols *symbols, const char *stack, const char *folder,
                       char **culprit)
{
    return describe(symbols, stack, folder, FALSE, culprit);
}

char *stack_describe_call(struct symbols *symbols, const char *stack, const char *folder,
                          char **origin)
{
    return describe(symbols, stack, folder, TRUE, origin);
}
