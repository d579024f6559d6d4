/* What the subcommands share. Each is one file that defines its `struct command`. */
#pragma once

#include <glib.h>

enum { CLI_OK = 0, CLI_FINDINGS = 1, CLI_USAGE = 2, CLI_RUN_FAILED = 125 };

struct command {
    const char *name;
    const char *usage;   /* what follows the name: "[machine] -- CMD..." */
    const char *summary; /* one line for `gpufault --help` */
    /* argv[0] is the command's name. Returns the exit status. */
    int (*main)(int argc, char **argv);
};

/* Print "gpufault: error: …" or "gpufault: warning: …" and a newline to stderr. */
void cli_error(const char *format, ...) G_GNUC_PRINTF(1, 2);
void cli_warning(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Parses and removes a command's options, given as a NULL-terminated list of entry arrays. Leaves
 * the operands in argv[1..], without "--". With `takes_command`, options end at the first operand.
 * --help prints the usage, options and `examples`, and exits. Prints the error on failure.
 * Entries take their values as G_OPTION_ARG_FILENAME(_ARRAY), which keeps the bytes as they are. */
gboolean cli_parse(const struct command *command, const char *examples,
                   const GOptionEntry *const *entries, gboolean takes_command, int *argc,
                   char ***argv);
