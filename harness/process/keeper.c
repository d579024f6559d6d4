/* Starts the command, and waits for it or for gpufault's death. */
#include "harness/process/keeper.h"

#include <errno.h>
#include <sched.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/process/tree.h"

/* execvp copies the arguments of a script to the stack. */
enum { STACK_SIZE = 4 << 20 };

static int execute(void *data)
{
    struct keeper *keeper = data;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigaction(SIGCHLD, &keeper->on_child, NULL);
    sigprocmask(SIG_SETMASK, &keeper->mask, NULL);
    execvp(keeper->argv[0], keeper->argv);
    keeper->start_error = errno;
    return 127;
}

/* Returns whether the command has ended. */
static bool reap(struct keeper *keeper)
{
    int status;

    for (pid_t ended; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
        session_observe(keeper->session, ended, status, ended == keeper->command);
        if (ended == keeper->command) {
            keeper->status = status;
            return true;
        }
    }
    return false;
}

static int keep(void *data)
{
    struct keeper *keeper = data;
    sigset_t all, awaited = keeper->watched;

    /* Nothing but SIGKILL ends or stops it. */
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, NULL);
    prctl(PR_SET_PDEATHSIG, SIGCHLD);
    /* A kill by our name, or of our group, must leave it. */
    prctl(PR_SET_NAME, "keeper");
    tree_adopt();
    keeper->command =
        clone(execute, keeper->stacks + STACK_SIZE, CLONE_VM | CLONE_VFORK | SIGCHLD, keeper);
    if (keeper->command < 0) {
        keeper->start_error = errno;
        return 0;
    }
    setpgid(0, 0);
    sigaddset(&awaited, KEEPER_END_STRAYS);
    for (siginfo_t info; getppid() == keeper->parent;) {
        int number = sigwaitinfo(&awaited, &info);

        if (number == SIGCHLD && reap(keeper))
            break;
        if (number == KEEPER_END_STRAYS)
            tree_end_except(&keeper->command, 1);
        else if (number > 0 && number != SIGCHLD && info.si_code != SI_KERNEL)
            kill(keeper->command, number);
    }
    tree_end();
    return 0;
}

pid_t keeper_start(struct keeper *keeper)
{
    keeper->parent = getpid();
    keeper->stacks = mmap(NULL, 2 * STACK_SIZE, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (keeper->stacks == MAP_FAILED)
        return -1;
    return clone(keep, keeper->stacks + 2 * STACK_SIZE, CLONE_VM | SIGCHLD, keeper);
}
