/* Decides whether a paused command can be copied. */
#include "harness/runner/inspect.h"

#include <fcntl.h>
#include <sys/stat.h>

#include "harness/process/tree.h"
#include "harness/runner/heap.h"
#include "shims/world/layout.h"

static char *read_entry(int pid, const char *name)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
    char *text = NULL;

    g_file_get_contents(path, &text, NULL, NULL);
    return text ?: g_strdup("");
}

static gint64 number_after(const char *text, const char *label, unsigned base)
{
    const char *found = strstr(text, label);

    return found ? g_ascii_strtoll(found + strlen(label), NULL, base) : -1;
}

/* By descriptor, where each leads. NULL if the process may not be looked at. */
static GHashTable *list_descriptors(int pid)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    GHashTable *targets =
        entries ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free) : NULL;

    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *link = g_build_filename(folder, name, NULL);

        g_hash_table_insert(targets, g_strdup(name), g_file_read_link(link, NULL) ?: g_strdup("?"));
    }
    return targets;
}

static gboolean leads_to(void *descriptor, void *target, void *wanted)
{
    (void)descriptor;
    return g_str_equal(target, wanted);
}

static guint32 event_of_file(const struct warmth *warmth, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);

    for (unsigned i = 0; i < MIN(warmth->change_count, WARMTH_CHANGES); i++)
        if (strncmp(name, warmth->changes[i].name, WARMTH_NAME - 1) == 0)
            return warmth->changes[i].event;
    return 0;
}

/* Copies run one after another, so a file that is only read needs no more than its offset back. */
static gboolean can_share(struct warmth *warmth, const char *descriptor, const char *target)
{
    g_autofree char *own = g_strdup_printf("/proc/%d/", warmth->command);
    g_autofree char *link = g_strdup_printf("/proc/%d/fd/%s", warmth->command, descriptor);
    g_autofree char *entry = g_strconcat("fdinfo/", descriptor, NULL);
    g_autofree char *info = read_entry(warmth->command, entry);
    gint64 flags = number_after(info, "flags:", 8);
    struct stat status;

    if (stat(link, &status) != 0 || strstr(info, "lock:") || g_str_has_prefix(target, own))
        return FALSE;
    if (S_ISCHR(status.st_mode))
        return TRUE;
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return FALSE;
    if ((flags & O_ACCMODE) != O_RDONLY)
        return (flags & (O_ACCMODE | O_APPEND)) == (O_WRONLY | O_APPEND);
    if (warmth->offset_count == WARMTH_OFFSETS)
        return FALSE;
    warmth->offsets[warmth->offset_count++] =
        (struct warmth_offset){number_after(descriptor, "", 10), number_after(info, "pos:", 10)};
    return TRUE;
}

static char *inspect_descriptors(struct warmth *warmth, guint32 *event)
{
    g_autoptr(GHashTable) own = list_descriptors(warmth->command);
    g_autoptr(GHashTable) inherited = list_descriptors(warmth->parent);
    GHashTableIter all;
    void *descriptor, *target;

    if (!own || !inherited)
        return g_strdup("cannot be looked at in /proc");
    for (g_hash_table_iter_init(&all, own); g_hash_table_iter_next(&all, &descriptor, &target);) {
        if (g_hash_table_find(inherited, leads_to, target) || can_share(warmth, descriptor, target))
            continue;
        if (*(const char *)target != '/')
            return g_strdup("keeps a pipe, a socket or the like open");
        g_autofree char *name = g_filename_display_basename(target);
        *event = event_of_file(warmth, target) ?: *event;
        return g_strdup_printf("keeps %s open, which copies cannot share", name);
    }
    return NULL;
}

static gboolean shares_memory(GStrv maps)
{
    for (char **line = maps; *line; line++)
        if (g_pattern_match_simple("*-* ?w?s *", *line) && !g_str_has_suffix(*line, LAYOUT_WORLD) &&
            !g_str_has_suffix(*line, LAYOUT_WARMTH))
            return TRUE;
    return FALSE;
}

static gboolean program_names_variable(int pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/exe", pid);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);

    return file && g_mapped_file_get_length(file) &&
           warmth_names_variable(g_mapped_file_get_contents(file), g_mapped_file_get_length(file));
}

static char *describe(enum warmth_reason reason, const char *file)
{
    g_autofree char *name = g_utf8_make_valid(file, strnlen(file, WARMTH_NAME));

    switch (reason) {
    case WARMTH_THREAD:
        return g_strdup("starts a thread");
    case WARMTH_CHILD:
        return g_strdup("starts another process");
    case WARMTH_PID:
        return g_strdup("keeps its process id, which it later compares");
    case WARMTH_FILE:
        return g_strdup_printf("uses the file %s, which it also changes", name);
    case WARMTH_MANY_FILES:
        return g_strdup("uses more files than can be followed");
    case WARMTH_VARIABLE:
        return g_strdup_printf("may read GPUFAULT_GPU or GPUFAULT_FAULT%s%s", *name ? " in " : "",
                               name);
    case WARMTH_SANITIZER:
        return g_strdup("has a sanitizer");
    case WARMTH_KERNEL:
        return g_strdup("runs on a kernel that cannot copy it");
    case WARMTH_TIMER:
        return g_strdup("sets a timer");
    default:
        return NULL;
    }
}

/* It blocks every signal that it can, and so keeps those that were meant for a copy. */
static gboolean was_signalled(int pid)
{
    g_autofree char *status = read_entry(pid, "status");

    return number_after(status, "\nShdPnd:", 16) != 0 || strstr(status, "\nState:\tZ") ||
           strstr(status, "\nState:\tT");
}

char *inspect_doubt(const struct warmth *warmth, gboolean is_held, guint32 *event)
{
    if (!warmth->doubt.reason && is_held && was_signalled(warmth->command)) {
        *event = warmth_pid_event(warmth);
        return g_strdup("keeps its process id, to which it later sends a signal");
    }
    *event = warmth->doubt.event;
    return describe(warmth->doubt.reason, warmth->doubt.name);
}

char *inspect_paused(struct warmth *warmth, guint32 *event)
{
    g_autofree char *status = read_entry(warmth->command, "status");
    g_autofree char *timers = read_entry(warmth->command, "timers");

    /* Where nothing tells when a doubt began, an earlier pause is worth a try. */
    *event = warmth->events / 4 * 3;
    if (number_after(status, "\nThreads:", 10) > 1) {
        *event = warmth->first_thread;
        return describe(WARMTH_THREAD, "");
    }
    if (tree_count(warmth->parent, 1) > 1)
        return describe(WARMTH_CHILD, "");
    if (*timers)
        return describe(WARMTH_TIMER, "");
    if (program_names_variable(warmth->command)) {
        *event = 0;
        return describe(WARMTH_VARIABLE, "");
    }
    g_autofree char *listing = read_entry(warmth->command, "maps");
    g_auto(GStrv) maps = g_strsplit(listing, "\n", -1);
    if (shares_memory(maps))
        return g_strdup("maps shared memory");
    if (number_after(status, "\nSigPnd:", 16) || number_after(status, "\nShdPnd:", 16))
        return g_strdup("holds a signal back");
    if (!heap_find_id(warmth, maps))
        return g_strdup("has memory that cannot be searched for its locks");
    return inspect_descriptors(warmth, event);
}
