/* Runs one command in a session with our own streams, as a wrapper such as strace does. */
#pragma once

#include "harness/session/session.h"

struct command_run {
    char **argv, **environment;
    double timeout; /* seconds, or 0 */
    int trace_fd;   /* where the trace goes, or -1 */

    int status;      /* waitpid()'s */
    int start_error; /* the errno that kept it from starting */
    int trace_error; /* or that cut the trace short */
    gboolean timed_out;
};

/* Passes signals on, and returns when the command and all that it started have ended. */
gboolean command_wait(struct session *session, struct command_run *run, GError **error);
