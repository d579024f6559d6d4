/* What the subcommands of `devcap` share. They use only the library's public headers. */
#pragma once

#include <devcap/devcap.h>

#include <getopt.h>

enum { CLI_OK = 0, CLI_DECLINED = 1, CLI_USAGE = 2 };

struct command {
    const char *name; /* one word or two */
    const char *operands;
    const char *summary;
    const char *details; /* options and examples, for its --help */
    int (*main)(int argc, char **argv);
};

extern const struct command command_info, command_arch, command_compile, command_cost, command_expr,
    command_logic_update, command_logic_select;

/* Print "devcap: error: …" and return the exit status. */
int cli_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
int cli_failure(devcap_status status); /* with devcap_why() */

/* The next of `options`, or -1. Prints the help, or the error for an unknown option, and exits.
 * A word with one dash is an operand, as "-a" is an expression. At -1, the operands are argv[1] to
 * argv[*argc - 1]. */
int cli_next_option(int *argc, char **argv, const struct option *options);

/* After an option that takes several values: the next word, unless it is an option. */
char *cli_next_value(int argc, char **argv);

/* Exits with a usage error unless `text` is a whole number from `least` to `most`. */
int64_t cli_integer(const char *what, const char *text, int64_t least, int64_t most);

/* Zeroed room for one element per word of the command line, and one more. Exits without memory. */
void *cli_array(int argc, size_t element_size);

static inline void cli_free(void *pointer)
{
    __builtin_free(*(void **)pointer);
}
#define AUTO_FREE __attribute__((cleanup(cli_free)))
