/* Picks the subcommand. */
#include <stdio.h>
#include <string.h>

#include "harness/cli/cli.h"
#include "harness/input/suggest.h"

/* clang-format off */
#define COMMANDS(X) \
    X(run) X(test) X(matrix) X(sweep) X(explain) X(inject) X(list) X(show) X(import) X(capture) \
    X(verify) X(doctor) X(merge)
/* clang-format on */

#define DECLARE(name) extern const struct command command_##name;
#define ADDRESS(name) &command_##name,
#define NAME(name) #name,

COMMANDS(DECLARE)
DECLARE(plugin)
static const struct command *const commands[] = {COMMANDS(ADDRESS)};
static const char *const names[] = {COMMANDS(NAME) NULL};

static void print_help(FILE *out)
{
    fputs("Usage: gpufault COMMAND [OPTION...]\n\n"
          "Runs a program on a GPU machine that isn't there, and breaks that machine.\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-8s %s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExamples:\n"
          "  gpufault run --gpu thor -- nvidia-smi\n"
          "  gpufault run --gpu h100:count=8 --fault gpu-lost:device=3 -- ./app\n"
          "  gpufault matrix --gpu all -- ./app\n"
          "  gpufault explain --gpu thor --versus h100 -- ./app\n"
          "  gpufault sweep --gpu mi300x -- ./app\n"
          "  gpufault test --report out scenarios/\n\n"
          "'gpufault COMMAND --help' lists a command's options.\n",
          out);
}

static int dispatch(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    if (argc < 2) {
        cli_error("no command given");
        print_help(stderr);
        return CLI_USAGE;
    }
    if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
        print_help(stdout);
        return CLI_OK;
    }
    if (!strcmp(argv[1], "--version")) {
        puts("gpufault " GPUFAULT_VERSION);
        return CLI_OK;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (!strcmp(argv[1], commands[i]->name))
            return commands[i]->main(argc - 1, argv + 1);
    /* Not for people, so neither listed nor suggested. */
    if (!strcmp(argv[1], command_plugin.name))
        return command_plugin.main(argc - 1, argv + 1);
    suggest_unknown(&error, "command", argv[1], names);
    cli_error("%s", error->message);
    return CLI_USAGE;
}

int main(int argc, char **argv)
{
    int status = dispatch(argc, argv);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        cli_error("cannot write to standard output");
        return CLI_USAGE;
    }
    return status;
}
