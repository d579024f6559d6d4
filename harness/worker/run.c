/* Carries out `run` steps, and keeps a paused command for later cases. */
#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/process/tree.h"
#include "harness/worker/worker.h"
#include "shims/gate/crash.h"
#include "shims/world/bare_call.h"
#include "shims/world/layout.h"
#include "shims/world/warmth.h"

static struct warmth *warmth;
static pid_t paused; /* the command, or 0 */

static char **read_environment(struct message *request)
{
    size_t inherited = 0, added = 0, start = request->cursor;

    while (environ && environ[inherited])
        inherited++;
    while (message_next(request, NULL))
        added++;
    request->cursor = start;

    char **variables = worker_allocate((inherited + added + 1) * sizeof *variables);
    for (size_t i = 0; i < inherited + added; i++)
        variables[i] = i < inherited ? environ[i] : (char *)message_next(request, NULL);
    return variables;
}

static int spawn(pid_t *child, char **argv, char **variables)
{
    posix_spawnattr_t attributes;
    sigset_t all, mask;

    /* Python ignores SIGPIPE, and scripts end with `kill 0`. */
    sigfillset(&all);
    sigemptyset(&mask);
    if (!warmth)
        sigprocmask(SIG_BLOCK, NULL, &mask);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &mask);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETPGROUP);
    int error = posix_spawnp(child, argv[0], NULL, &attributes, argv, variables);
    posix_spawnattr_destroy(&attributes);
    return error;
}

static sigset_t news_of_children(void)
{
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    sigaddset(&signals, WARMTH_SIGNAL);
    return signals;
}

/* From now on this process may outlast its case, so it sees to orphans itself. */
static bool watch(void)
{
    const char *world = getenv(WORLD_VARIABLE) ?: LAYOUT_WORLD;
    char path[LAYOUT_MAX_FOLDER + sizeof LAYOUT_WARMTH];
    sigset_t signals = news_of_children();

    strcpy(mempcpy(path, world, strlen(world) - strlen(LAYOUT_WORLD)), LAYOUT_WARMTH);
    int fd = open(path, O_RDWR | O_CLOEXEC);
    void *mapped = mmap(NULL, sizeof *warmth, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (mapped == MAP_FAILED || !tree_adopt())
        return false;
    close(fd);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    warmth = mapped;
    warmth->parent = getpid();
    warmth->state = WARMTH_WATCHING;
    return true;
}

static void order(enum warmth_state state)
{
    warmth->state = state;
    BARE(futex, &warmth->state, FUTEX_WAKE, 1);
}

/* Returns the copy's id, or a negative errno. It may have ended, but is not reaped yet. */
static pid_t copy_paused(void)
{
    const sigset_t signals = news_of_children();
    siginfo_t ended = {0};

    warmth->copy = 0;
    order(WARMTH_COPYING);
    while (!warmth->copy && waitid(P_PID, paused, &ended, WEXITED | WNOHANG | WNOWAIT) == 0 &&
           !ended.si_pid)
        sigwaitinfo(&signals, NULL);
    return warmth->copy ?: -ESRCH;
}

/* Returns whether `child` has ended, as it may also pause. */
static bool await_watched(pid_t child, int *status)
{
    const sigset_t signals = news_of_children();

    while (paused || warmth->state != WARMTH_PAUSED) {
        pid_t ended = waitpid(-1, status, WNOHANG | __WALL);

        if (ended == child || ended < 0)
            return true;
        if (!ended)
            sigwaitinfo(&signals, NULL);
    }
    return false;
}

static void await(pid_t child, const char *program, struct message *reply)
{
    if (warmth && !await_watched(child, &reply->header.number)) {
        paused = child;
        reply->header.kind = REPLY_PAUSED;
    } else if (!warmth && TEMP_FAILURE_RETRY(waitpid(child, &reply->header.number, 0)) < 0) {
        worker_refuse(reply, "cannot wait for %s: %s", program, strerror(errno));
    } else {
        crash_claim(child);
        if (paused)
            tree_end_except(&paused, 1);
    }
}

/* Returns the process to wait for, or a negative errno. */
static pid_t start(unsigned flags, char **argv, char **variables)
{
    pid_t child = paused;

    if (flags & REQUEST_COPY)
        return copy_paused();
    if (flags & REQUEST_GO_ON) {
        paused = 0;
        order(WARMTH_OFF);
        return child;
    }
    if (flags & REQUEST_WATCH && !watch())
        return -errno;
    return -spawn(&child, argv, variables) ?: child;
}

void worker_run(struct message *request, struct message *reply)
{
    char **argv = worker_allocate((request->header.number + 1) * sizeof *argv);

    for (int i = 0; i < request->header.number; i++)
        argv[i] = (char *)message_next(request, NULL);
    char **variables = read_environment(request);
    pid_t child = start(request->header.flags, argv, variables);
    if (child < 0)
        worker_refuse(reply, "cannot run %s: %s", argv[0], strerror(-child));
    else
        await(child, argv[0], reply);
    if (paused) {
        request->header.flags &= ~REQUEST_LAST;
        reply->header.flags |= REPLY_STAYS;
    }
    free(variables);
    free(argv);
}
