/* The parts of `gpufault run`, which the pytest plugin's command has too. */
#pragma once

#include "harness/cli/machine_options.h"
#include "harness/process/command.h"

struct run {
    struct run_options {
        struct machine_options machine;
        char *trace, *timeout, **allow, **deny;
    } options;
    struct world_machine *machine;
    struct world_faults *faults;
    unsigned allowed;
    struct command_run command;
    struct session *session; /* only during run_execute() */
};

/* Takes the words from "run" on, which must outlast `run`. Prints the error on failure. Call
 * run_clear() either way. */
gboolean run_read(struct run *run, int argc, char **argv);
void run_clear(struct run *run);

/* Runs the command, and then does as run_judge(). */
int run_execute(struct run *run);

/* Prints the findings, and returns the run's status as waitpid() would give it. */
int run_judge(const struct run *run);
