/* Makes a session's world and links, and the environment that leads to them. */
#include "harness/session/session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/input/suggest.h"
#include "harness/session/scratch.h"
#include "shims/world/crashes.h"
#include "shims/world/faults.h"
#include "shims/world/identify.h"
#include "shims/world/kernel.h"
#include "shims/world/layout.h"
#include "shims/world/presence.h"
#include "shims/world/tools.h"
#include "shims/world/warmth.h"

struct session {
    const char *folder;
    char *world_path;
    struct world *world;
    guint64 tools; /* a bit for each that the current machine has */
    gboolean has_driver;
};

const char *session_install_folder(void)
{
    static char *folder;

    if (!folder) {
        g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
        folder = g_canonicalize_filename("../../lib/gpufault", program ?: "/");
    }
    return folder;
}

static gboolean fail(GError **error, const char *what, const char *path)
{
    g_set_error(error, HARNESS_ERROR, 0, "cannot %s %s: %s", what, path, g_strerror(errno));
    return FALSE;
}

/* The part in use is allocated now, since a full disk would later be a SIGBUS in the subject. */
static void *map_new_file(const char *path, size_t size, size_t used, GError **error)
{
    int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    void *mapped = MAP_FAILED;

    if (fd >= 0 && ftruncate(fd, size) == 0 && (errno = posix_fallocate(fd, 0, used)) == 0)
        mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (mapped == MAP_FAILED)
        fail(error, "write", path);
    if (fd >= 0)
        close(fd);
    return mapped == MAP_FAILED ? NULL : mapped;
}

struct warmth *session_make_warmth(const struct session *session)
{
    g_autofree char *path = g_strconcat(session->folder, LAYOUT_WARMTH, NULL);

    return map_new_file(path, sizeof(struct warmth), sizeof(struct warmth), NULL);
}

struct session *session_new(GError **error)
{
    g_autoptr(Session) session = g_new0(struct session, 1);

    if (!(session->folder = scratch_new(error)))
        return NULL;
    session->world_path = g_strconcat(session->folder, LAYOUT_WORLD, NULL);
    g_autofree char *link = g_strconcat(session->folder, LAYOUT_INSTALL, NULL);
    g_autofree char *audit = g_strconcat(session->folder, LAYOUT_AUDIT, NULL);
    if (symlink(session_install_folder(), link) != 0) {
        fail(error, "write", link);
        return NULL;
    }
    if (access(audit, R_OK) != 0) {
        fail(error, "find gpufault's own libraries in", session_install_folder());
        return NULL;
    }
    /* Only a process that has crashed already goes past the first crash. */
    session->world = map_new_file(session->world_path, sizeof(struct world),
                                  offsetof(struct world, crashes[1]), error);
    return session->world ? g_steal_pointer(&session) : NULL;
}

void session_free(struct session *session)
{
    if (!session)
        return;
    if (session->world)
        munmap(session->world, sizeof *session->world);
    if (session->folder)
        scratch_free(session->folder);
    g_free(session->world_path);
    g_free(session);
}

const char *session_folder(const struct session *session)
{
    return session->folder;
}

struct world *session_world(const struct session *session)
{
    return session->world;
}

const char *session_world_path(const struct session *session)
{
    return session->world_path;
}

static guint64 tools_present(const struct world_machine *machine, const struct world_faults *faults)
{
    const struct tool *tool;
    guint64 present = 0;

    for (unsigned i = 0; (tool = tool_at(i)); i++)
        present |= (guint64)tool_is_present(tool, machine, faults) << i;
    return present;
}

/* For PATH, or NULL. The install has these folders, so that a run need make none. */
static char *tool_folders(const struct session *session)
{
    const struct tool *tool;
    char *list = NULL;

    for (unsigned i = 0; (tool = tool_at(i)); i++) {
        if (!(session->tools >> i & 1) || (list && strstr(list, tool->group)))
            continue;
        g_autofree char *rest = list;
        list = g_strconcat(session->folder, LAYOUT_INSTALL "/", tool->group, rest ? ":" : NULL,
                           rest, NULL);
    }
    return list;
}

/* The folder is memory, and a suite may have any number of machines. */
static void limit_trees(const struct session *session)
{
    enum { MOST_TREES = 16 };

    if (session->world->trees_begun < MOST_TREES)
        return;
    g_autofree char *trees = g_strconcat(session->folder, LAYOUT_TREES, NULL);
    scratch_remove(trees);
    session->world->trees_begun = 0;
}

void session_prepare(struct session *session, const struct world_machine *machine,
                     const struct world_faults *faults)
{
    for (unsigned i = 0; i < crashes_count(session->world); i++)
        session->world->crashes[i].state = WORLD_CRASH_NONE;
    limit_trees(session);
    world_reset(session->world, machine, faults);
    session->tools = tools_present(machine, faults);
    session->has_driver = presence_of_fake(identify_name("libcuda.so.1"), machine, faults);
}

void session_observe(struct session *session, int pid, int status, gboolean is_own)
{
    crashes_observe(session->world, pid, status, NULL);
    if (is_own)
        crashes_claim(session->world, pid);
}

char *session_view(const struct world_machine *machine, const struct world_faults *faults)
{
    const struct kernel_names *kernel = kernel_names_of(machine);
    GString *view = g_string_new(NULL);

    /* The versions decide which symbols there are, and which runtime a bare name gets. */
    g_string_printf(view, "%" G_GUINT64_FORMAT " %d %d %d ", tools_present(machine, faults),
                    world_driver(machine, faults), machine->cudart ?: machine->driver,
                    machine->hip);
    /* These decide which of the host's files count as the machine's, and what uname says. */
    g_string_append_printf(view, "%u %s %d %d %s ", machine->platform, machine->arch,
                           world_is_jetson(machine), presence_of_shared_memory(machine),
                           kernel ? kernel->release : "");
    /* These decide what importing torch does, and which files the driver's libraries are. */
    g_string_append_c(view, machine->compute ? '+' : '-');
    g_string_append_c(view, faults->states.stubs ? '+' : '-');
    for (enum api api = 0; api < API_COUNT; api++)
        g_string_append_c(view, '0' + presence_of_library(api, machine, faults));
    for (enum world_missing_kind kind = 0; kind < WORLD_MISSING_KINDS; kind++)
        for (unsigned i = 0; i < faults->missing[kind].count; i++)
            g_string_append_printf(view, "\n%d %s", kind, faults->missing[kind].names[i]);
    return g_string_free(view, FALSE);
}

/* Puts `first`, if any, before a list's entries, less those that lie in the outer session. */
static GStrv prepend(GStrv environment, const char *name, const char *first, const char *outer)
{
    const char *old = g_environ_getenv(environment, name);
    g_auto(GStrv) entries = g_strsplit(old ?: "", ":", -1);
    g_autoptr(GString) list = g_string_new(first);
    gboolean any = first != NULL;

    for (char **entry = entries; *entry; entry++) {
        if (outer && g_str_has_prefix(*entry, outer))
            continue;
        g_string_append(g_string_append(list, any ? ":" : ""), *entry);
        any = TRUE;
    }
    return any ? g_environ_setenv(environment, name, list->str, TRUE)
               : g_environ_unsetenv(environment, name);
}

static GStrv add_option(GStrv environment, const char *name, const char *option,
                        const char *separator)
{
    const char *old = g_environ_getenv(environment, name);
    g_autofree char *value = g_strjoin(separator, option, old, NULL);

    return old && strstr(old, option) ? environment
                                      : g_environ_setenv(environment, name, value, TRUE);
}

GStrv session_environment(const struct session *session, GStrv environment)
{
    const char *outer_world = g_environ_getenv(environment, WORLD_VARIABLE);
    g_autofree char *outer = NULL;
    g_autofree char *audit = g_strconcat(session->folder, LAYOUT_AUDIT, NULL);
    g_autofree char *preload = g_strconcat(session->folder, LAYOUT_PRELOAD, NULL);
    g_autofree char *driver = g_strconcat(session->folder, LAYOUT_DRIVER, NULL);
    g_autofree char *bin = tool_folders(session);

    if (outer_world && g_str_has_suffix(outer_world, LAYOUT_WORLD))
        outer = g_strndup(outer_world, strlen(outer_world) - strlen(LAYOUT_WORLD) + 1);
    environment = g_environ_setenv(environment, WORLD_VARIABLE, session->world_path, TRUE);
    environment = prepend(environment, "LD_AUDIT", audit, outer);
    environment = prepend(environment, "LD_PRELOAD", preload, outer);
    /* Triton looks for the file itself. */
    environment =
        prepend(environment, "LD_LIBRARY_PATH", session->has_driver ? driver : NULL, outer);
    environment = g_environ_setenv(environment, LAYOUT_PATH_VARIABLE, g_getenv("PATH") ?: "", TRUE);
    environment = g_environ_setenv(environment, "PATH", "/bin:/usr/bin", FALSE);
    environment = prepend(environment, "PATH", bin, outer);
    environment = add_option(environment, "ASAN_OPTIONS", "verify_asan_link_order=0", ":");
    /* glibc frees what an audit module still uses. */
    return add_option(environment, "VALGRIND_OPTS", "--run-libc-freeres=no", " ");
}

GStrv session_describe(GStrv environment, const char *gpu, const char *const *faults)
{
    g_autofree char *joined = faults && *faults ? g_strjoinv(",", (char **)faults) : NULL;

    environment = g_environ_setenv(environment, "GPUFAULT_GPU", gpu ?: "", TRUE);
    return g_environ_setenv(environment, "GPUFAULT_FAULT", joined ?: "", TRUE);
}
