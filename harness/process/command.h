/* Runs one command in a session with our own streams, as a wrapper such as strace does. */
#pragma once

#include "harness/session/session.h"

/* Descriptors to attend to while a command runs. */
struct command_listener {
    int fds[2];
    /* Takes the index of one that is readable. FALSE ends the command. */
    gboolean (*hear)(struct command_listener *listener, unsigned index);
};

struct command_run {
    char **argv, **environment;
    double timeout; /* seconds, or 0 */
    int trace_fd;   /* where the trace goes, or -1 */
    /* NULL if there is nothing to attend to. */
    struct command_listener *listener;

    gint64 start_time; /* of the timeout; a listener may change both */
    pid_t keeper;
    int status;      /* waitpid()'s */
    int start_error; /* the errno that kept it from starting */
    int trace_error; /* or that cut the trace short */
    gboolean timed_out;
};

/* Passes signals on, and returns when the command and all that it started have ended. */
gboolean command_wait(struct session *session, struct command_run *run, GError **error);

/* For a listener: ends every process but the command's own. Returns whether that was done. */
gboolean command_end_strays(const struct command_run *run);
