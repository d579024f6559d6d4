/* Makes and removes session folders. Removal is safe in a signal handler. */
#include "harness/session/scratch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/input/suggest.h"
#include "shims/world/layout.h"

#define TEMPLATE "gpufault-XXXXXX"

struct scratch {
    char path[LAYOUT_MAX_FOLDER + 1];
    pid_t owner;
    struct scratch *next;
};

static struct scratch *_Atomic scratches;

static void remove_folder(int parent, const char *name)
{
    char entries[2048] __attribute__((aligned(8)));
    int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

    for (ssize_t size; fd >= 0 && (size = getdents64(fd, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size; at += ((struct dirent64 *)(entries + at))->d_reclen) {
            const char *entry = ((struct dirent64 *)(entries + at))->d_name;

            if (strcmp(entry, ".") != 0 && strcmp(entry, "..") != 0 &&
                unlinkat(fd, entry, 0) != 0 && errno == EISDIR)
                remove_folder(fd, entry);
        }
    }
    if (fd >= 0)
        close(fd);
    unlinkat(parent, name, AT_REMOVEDIR);
}

static void remove_all(void)
{
    for (const struct scratch *scratch = scratches; scratch; scratch = scratch->next)
        if (scratch->owner == getpid())
            remove_folder(AT_FDCWD, scratch->path);
}

static void on_signal(int number)
{
    remove_all();
    raise(number);
}

static void remove_on_any_end(void)
{
    static const int fatal[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGABRT, SIGBUS,
                                SIGSEGV, SIGPIPE, SIGTERM, SIGXCPU, SIGXFSZ};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND};
    static gboolean installed;

    if (installed)
        return;
    installed = TRUE;
    atexit(remove_all);
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        struct sigaction present;

        if (sigaction(fatal[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(fatal[i], &action, NULL);
    }
}

/* LD_PRELOAD splits at spaces and colons, and expands dollars. */
static const char *parent_folder(void)
{
    const char *asked = getenv("TMPDIR");

    if (asked && asked[0] == '/' && !strpbrk(asked, " \t\n:;$") &&
        strlen(asked) + sizeof TEMPLATE <= LAYOUT_MAX_FOLDER)
        return asked;
    return access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp";
}

const char *scratch_new(GError **error)
{
    struct scratch *scratch = g_new0(struct scratch, 1);
    const char *parent = parent_folder();

    remove_on_any_end();
    g_snprintf(scratch->path, sizeof scratch->path, "%s/" TEMPLATE, parent);
    if (!mkdtemp(scratch->path)) {
        g_set_error(error, HARNESS_ERROR, 0,
                    "cannot make a folder in %s: %s; set TMPDIR to another", parent,
                    g_strerror(errno));
        g_free(scratch);
        return NULL;
    }
    scratch->owner = getpid();
    scratch->next = scratches;
    scratches = scratch;
    return scratch->path;
}

void scratch_free(const char *folder)
{
    /* The path is the first member. Entries stay in the list, which a handler may be walking. */
    struct scratch *scratch = (struct scratch *)folder;

    if (scratch->owner == getpid())
        remove_folder(AT_FDCWD, scratch->path);
    scratch->owner = 0;
}
