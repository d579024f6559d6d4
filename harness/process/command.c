/* Starts a command, relays its trace and the signals that we get, and ends what it leaves. */
#include "harness/process/command.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/input/suggest.h"
#include "harness/process/keeper.h"
#include "harness/process/tree.h"
#include "shims/world/tools.h"

/* A FIFO reaches us from any descendant, whatever it has done with its own streams. */
static int open_trace(struct session *session)
{
    char *path = session_world(session)->recording.trace_path;

    g_snprintf(path, WORLD_PATH, "%s/trace", session_folder(session));
    return mkfifo(path, 0600) == 0 ? open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC) : -1;
}

static gboolean relay_trace(int fifo, struct command_run *run)
{
    char bytes[1 << 16];
    ssize_t size = fifo < 0 ? 0 : read(fifo, bytes, sizeof bytes);

    for (ssize_t done = 0, written; done < size && !run->trace_error; done += written)
        if ((written = write(run->trace_fd, bytes + done, size - done)) < 0)
            run->trace_error = errno;
    return size > 0;
}

/* Returns whether the keeper has ended. */
static gboolean take_signal(int signals, pid_t pid, struct command_run *run)
{
    struct signalfd_siginfo info;

    if (read(signals, &info, sizeof info) != sizeof info)
        return FALSE;
    /* The terminal sends its keys' signals to the command as well. */
    gboolean from_keys =
        info.ssi_code == SI_KERNEL && (info.ssi_signo == SIGINT || info.ssi_signo == SIGQUIT);
    if (info.ssi_signo != SIGCHLD && info.ssi_signo != SIGPIPE && !from_keys)
        kill(pid, (int)info.ssi_signo);
    return waitpid(pid, &run->status, WNOHANG) == pid;
}

static void watch(int signals, int fifo, pid_t pid, struct command_run *run)
{
    const int *heard = run->listener ? run->listener->fds : (const int[]){-1, -1};
    struct pollfd events[] = {
        {signals, POLLIN, 0}, {fifo, POLLIN, 0}, {heard[0], POLLIN, 0}, {heard[1], POLLIN, 0}};

    run->keeper = pid;
    run->start_time = g_get_monotonic_time();
    for (;;) {
        double left = run->timeout * 1e3 - (double)(g_get_monotonic_time() - run->start_time) / 1e3;

        if ((run->timed_out = run->timeout && left <= 0))
            return;
        if (poll(events, 4, run->timeout ? (int)MIN(left + 1, 1e6) : -1) <= 0)
            continue;
        if (events[1].revents)
            relay_trace(fifo, run);
        if (events[0].revents && take_signal(signals, pid, run))
            return;
        for (unsigned i = 0; run->listener && i < 2; i++)
            if (events[2 + i].revents && !run->listener->hear(run->listener, i))
                return;
    }
}

gboolean command_end_strays(const struct command_run *run)
{
    gint64 deadline = g_get_monotonic_time() + 2 * G_USEC_PER_SEC;

    while (tree_count(run->keeper, 1) > 1) {
        if (g_get_monotonic_time() > deadline || kill(run->keeper, KEEPER_END_STRAYS) != 0)
            return FALSE;
        g_usleep(1000);
    }
    return TRUE;
}

/* Only the preload knows what a tool's path or ldconfig stands for, so env has to start those.
 * NULL for any other command. */
static GStrv through_env(char **argv)
{
    const char *name = basename(*argv);

    if (strchr(*argv, '=') ||
        !(strcmp(name, "ldconfig") == 0 || (name != *argv && tool_named(name))))
        return NULL;
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "/usr/bin/env", "--", NULL);
    g_strv_builder_addv(words, (const char **)argv);
    return g_strv_builder_end(words);
}

gboolean command_wait(struct session *session, struct command_run *run, GError **error)
{
    static const int watched[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                                  SIGUSR1, SIGUSR2, SIGALRM, SIGPIPE};
    g_auto(GStrv) wrapped = through_env(run->argv);
    struct keeper keeper = {wrapped ?: run->argv, .session = session};
    char **own = environ;

    sigemptyset(&keeper.watched);
    for (size_t i = 0; i < G_N_ELEMENTS(watched); i++)
        sigaddset(&keeper.watched, watched[i]);
    sigprocmask(SIG_BLOCK, &keeper.watched, &keeper.mask);
    /* If our caller ignores SIGCHLD, there would be no status to wait for. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &keeper.on_child);

    int fifo = run->trace_fd < 0 ? -1 : open_trace(session);
    int signals = run->trace_fd < 0 || fifo >= 0 ? signalfd(-1, &keeper.watched, SFD_CLOEXEC) : -1;
    tree_adopt();
    /* execvp searches the PATH of `environ`. */
    environ = run->environment;
    pid_t pid = signals < 0 ? -1 : keeper_start(&keeper);
    if (pid < 0)
        g_set_error(error, HARNESS_ERROR, 0, "cannot start a process: %s", g_strerror(errno));
    else
        watch(signals, fifo, pid, run);
    tree_end();
    environ = own;
    run->start_error = keeper.start_error;
    run->status = run->status ?: keeper.status;
    while (relay_trace(fifo, run))
        continue;
    if (fifo >= 0)
        close(fifo);
    if (signals >= 0)
        close(signals);
    return pid > 0;
}
