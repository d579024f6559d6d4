/* A process between gpufault and a command. It adopts the command's orphans, and ends them all if
 * gpufault is killed. It shares our memory, since a fork would double the start-up. */
#pragma once

#include <signal.h>

#include "harness/session/session.h"

/* Has it end the orphans that it has adopted so far. */
#define KEEPER_END_STRAYS SIGURG

struct keeper {
    char **argv;               /* executed with `environ` */
    sigset_t watched;          /* blocked by the caller; sent to the keeper, they are passed on */
    sigset_t mask;             /* for the command */
    struct sigaction on_child; /* likewise */
    struct session *session;   /* is told how each process ends */

    pid_t parent;
    char *stacks; /* the command's until it is executed, and the keeper's */
    /* Final once the keeper has exited with status 0. */
    volatile int status;      /* waitpid()'s */
    volatile int start_error; /* the errno that kept the command from starting */
    pid_t command;
};

/* Returns the keeper's id, or -1 with errno set. Until it has ended, it shares our errno. */
pid_t keeper_start(struct keeper *keeper);
