/* The `devcap` command: finds the subcommand and reads its options. */
#include "cli/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct command *const commands[] = {
    &command_info, &command_arch,         &command_compile,      &command_cost,
    &command_expr, &command_logic_update, &command_logic_select, NULL,
};

static const struct command *current;
static int next_word = 1, operand_count;

int cli_usage_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("devcap: error: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\nSee `devcap %s%s--help`.\n", current ? current->name : "",
            current ? " " : "");
    return CLI_USAGE;
}

int cli_failure(devcap_status status)
{
    fprintf(stderr, "devcap: error: %s\n", devcap_why());
    return status == DEVCAP_INVALID || status == DEVCAP_OVERFLOW ? CLI_USAGE : CLI_DECLINED;
}

static bool is_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

char *cli_next_value(int argc, char **argv)
{
    return next_word < argc && strncmp(argv[next_word], "--", 2) != 0 ? argv[next_word++] : NULL;
}

static int read_option(int argc, char **argv, const struct option *option, char *word)
{
    size_t length = strcspn(word, "=");
    while (option && option->name &&
           (strlen(option->name) != length - 2 || strncmp(option->name, word + 2, length - 2) != 0))
        option++;
    if (!option || !option->name)
        exit(cli_usage_error("unknown option %.*s", (int)length, word));
    optarg = word[length] ? word + length + 1 : NULL;
    if (option->has_arg && !optarg && next_word < argc)
        optarg = argv[next_word++];
    if (!option->has_arg != !optarg)
        exit(cli_usage_error("--%s %s value", option->name, optarg ? "takes no" : "needs a"));
    return option->val;
}

int cli_next_option(int *argc, char **argv, const struct option *options)
{
    bool only_operands = false;
    while (next_word < *argc) {
        char *word = argv[next_word++];
        if (!only_operands && is_help(word)) {
            printf("Usage: devcap %s %s\n%s\n\n%s", current->name, current->operands,
                   current->summary, current->details);
            exit(CLI_OK);
        }
        if (only_operands || strncmp(word, "--", 2) != 0)
            argv[++operand_count] = word;
        else if (word[2])
            return read_option(*argc, argv, options, word);
        else
            only_operands = true;
    }
    *argc = operand_count + 1;
    return -1;
}

int64_t cli_integer(const char *what, const char *text, int64_t least, int64_t most)
{
    char *end;
    errno = 0;
    int64_t value = strtoll(text, &end, 10);
    if (errno || end == text || *end || value < least || value > most)
        exit(cli_usage_error("%s must be a whole number from %" PRId64 " to %" PRId64 ", not `%s`",
                             what, least, most, text));
    return value;
}

void *cli_array(int argc, size_t element_size)
{
    void *array = calloc(argc + 1, element_size);
    if (!array)
        exit(cli_failure(devcap_fail(DEVCAP_NO_MEMORY, "out of memory")));
    return array;
}

static void print_help(FILE *out)
{
    fputs("Usage: devcap COMMAND [ARGUMENT...]\n"
          "Which kernel may run on this device, built how, at what cost?\n\n",
          out);
    for (size_t i = 0; commands[i]; i++)
        fprintf(out, "  %-14s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nEach command has its own --help. The exit status is 0 for an answer, 1 for a refusal\n"
          "or a failure, and 2 for bad usage or a malformed argument.\n",
          out);
}

/* How many words of the command line spell `name`, or 0. */
static int match(const char *name, int argc, char **argv)
{
    size_t length = strcspn(name, " ");
    if (strlen(argv[1]) != length || strncmp(argv[1], name, length) != 0)
        return 0;
    if (!name[length])
        return 1;
    return argc > 2 && strcmp(argv[2], name + length + 1) == 0 ? 2 : 0;
}

static int run(int argc, char **argv)
{
    if (argc < 2)
        return print_help(stderr), CLI_USAGE;
    for (size_t i = 0; commands[i]; i++) {
        int words = match(commands[i]->name, argc, argv);
        if (words) {
            current = commands[i];
            return current->main(argc - words, argv + words);
        }
    }
    if (is_help(argv[argc - 1]))
        return print_help(stdout), CLI_OK;
    if (strcmp(argv[1], "--version") == 0)
        return puts("devcap " GPUFAULT_VERSION), CLI_OK;
    if (strcmp(argv[1], "logic") == 0)
        return cli_usage_error("`logic` is followed by `update` or `select`");
    return cli_usage_error("unknown command `%s`", argv[1]);
}

int main(int argc, char **argv)
{
    int status = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_failure(devcap_fail(DEVCAP_IO_ERROR, "standard output: %m"));
    return status;
}
