/* Serves the harness's requests, and sees each case's processes out. */
#include "harness/worker/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/runner/tree.h"
#include "shims/core/gate.h"

enum { BROKEN = 125 };

static const struct channel channel = {WORKER_SOCKET, WORKER_SPILL};
static struct message request, reply;
static pid_t harness, self;
static volatile pid_t running_case;
static bool is_case, has_request;

static void stop_case(int number)
{
    int saved = errno;

    (void)number;
    if (running_case) {
        kill(running_case, SIGKILL);
    } else if (!is_case && getppid() != harness) {
        /* The harness died while the subject was loading. Our group holds what it started. */
        kill(0, SIGKILL);
    }
    errno = saved;
}

static _Noreturn void end(int status)
{
    if (!is_case)
        tree_end();
    _exit(status);
}

void *worker_allocate(size_t size)
{
    void *memory = calloc(1, size);

    if (!memory) {
        fputs("gpufault: error: the worker is out of memory\n", stderr);
        end(BROKEN);
    }
    return memory;
}

void worker_refuse(struct message *message, const char *format, ...)
{
    char text[2048];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    message_start(message, REPLY_REFUSED, 0, 0);
    message_add_text(message, text);
}

static void send_reply(void)
{
    if (channel_send(&channel, &reply))
        return;
    if (errno == EBADF || errno == ENOTSOCK)
        fprintf(stderr, "gpufault: error: the subject closed gpufault's descriptor %d\n",
                WORKER_SOCKET);
    end(BROKEN);
}

static void announce(enum reply_kind kind, int number)
{
    message_start(&reply, kind, 0, number);
    send_reply();
}

void worker_start(void)
{
    static char output_buffer[BUFSIZ];
    const struct sigaction stop = {.sa_handler = stop_case, .sa_flags = SA_RESTART};

    if (fcntl(WORKER_SOCKET, F_SETFD, FD_CLOEXEC) || fcntl(WORKER_SPILL, F_SETFD, FD_CLOEXEC)) {
        fputs("gpufault: error: the worker has no connection to gpufault\n", stderr);
        _exit(BROKEN);
    }
    harness = getppid();
    self = getpid();
    sigaction(WORKER_STOP_SIGNAL, &stop, NULL);
    prctl(PR_SET_PDEATHSIG, WORKER_STOP_SIGNAL);
    tree_adopt();
    /* Crashes are expected here, and by the thousand. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    core_catch_crashes();
    /* As on a terminal, so that a crash loses no finished line. */
    setvbuf(stdout, output_buffer, _IOLBF, sizeof output_buffer);
    announce(REPLY_READY, self);
}

static _Noreturn void finish_case(void)
{
    if (request.header.flags & REQUEST_COVERAGE)
        exit(0);
    _exit(0);
}

static void answer(void)
{
    siginfo_t child;

    /* The subject forked, and both sides came back. */
    if (getpid() != self)
        _exit(0);
    fflush(stdout);
    if (!is_case && waitid(P_ALL, 0, &child, WEXITED | WNOHANG | WNOWAIT) == 0)
        reply.header.flags |= REPLY_NOT_ALONE;
    send_reply();
    if (request.header.flags & REQUEST_LAST)
        finish_case();
}

enum worker_duty worker_serve(void)
{
    for (;; answer()) {
        while (!has_request) {
            if (!channel_receive(&channel, &request))
                end(0);
            if (!is_case && request.header.flags & REQUEST_FIRST)
                return WORKER_FORK;
            /* Anything else was meant for a case that has died. */
            has_request = is_case || request.header.flags & REQUEST_FOR_WORKER;
        }
        has_request = false;
        message_start(&reply, REPLY_DONE, 0, 0);
        switch (request.header.kind) {
        case REQUEST_LOAD:
            worker_load(&request, &reply);
            break;
        case REQUEST_CALL:
            worker_call(&request, &reply);
            break;
        case REQUEST_RUN:
            worker_run(&request, &reply);
            break;
        case REQUEST_PYTHON:
            return WORKER_PYTHON;
        default:
            finish_case();
        }
    }
}

void worker_forked(pid_t child)
{
    int status = 0;

    if (child < 0) {
        perror("gpufault: error: cannot start a case");
        end(BROKEN);
    }
    if (child == 0) {
        is_case = has_request = true;
        self = getpid();
        /* A subject that signals its own group must not hit the worker. */
        setpgid(0, 0);
        return;
    }
    running_case = child;
    /* Any child: orphans come here too, and must not pile up. */
    for (pid_t ended = 0; ended != child && (ended >= 0 || errno == EINTR);)
        ended = waitpid(-1, &status, __WALL);
    running_case = 0;
    tree_end();
    announce(REPLY_ENDED, status);
}

const char *worker_field(void)
{
    return message_next(&request, NULL);
}

void worker_answer(enum reply_kind kind, int number, const char *summary, const char *text,
                   const char *traceback)
{
    message_start(&reply, kind, 0, number);
    message_add_text(&reply, summary);
    message_add_text(&reply, text);
    message_add_text(&reply, traceback);
    answer();
}
