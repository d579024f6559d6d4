/* Messages and option parsing for the subcommands. */
#include "harness/cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/input/suggest.h"

static void G_GNUC_PRINTF(2, 0) say(const char *level, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);

    fprintf(stderr, "gpufault: %s: %s\n", level, text);
}

void cli_error(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    say("error", format, arguments);
    va_end(arguments);
}

void cli_warning(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    say("warning", format, arguments);
    va_end(arguments);
}

static void reject_option(const char *word, const GOptionEntry *const *entries)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    g_autoptr(GError) error = NULL;

    for (; *entries; entries++)
        for (const GOptionEntry *entry = *entries; entry->long_name; entry++)
            g_ptr_array_add(known, g_strconcat("--", entry->long_name, NULL));
    g_ptr_array_add(known, g_strdup("--help"));
    g_ptr_array_add(known, NULL);
    suggest_unknown(&error, "option", name, (const char *const *)known->pdata);
    cli_error("%s", error->message);
}

gboolean cli_parse(const struct command *command, const char *examples,
                   const GOptionEntry *const *entries, gboolean takes_command, int *argc,
                   char ***argv)
{
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_autoptr(GError) error = NULL;
    gboolean help = FALSE;
    const GOptionEntry own[] = {
        {"help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL},
        {0},
    };

    for (const GOptionEntry *const *group = entries; *group; group++)
        g_option_context_add_main_entries(context, *group, NULL);
    g_option_context_add_main_entries(context, own, NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_strict_posix(context, takes_command);
    /* Unknown options stay in argv, so that they can be answered with the nearest name. */
    g_option_context_set_ignore_unknown_options(context, TRUE);
    if (!g_option_context_parse(context, argc, argv, &error)) {
        cli_error("%s; see 'gpufault %s --help'", error->message, command->name);
        return FALSE;
    }
    if (help) {
        char *text = g_option_context_get_help(context, TRUE, NULL);
        printf("Usage: gpufault %s %s\n\n%s\n\nOptions:\n%sExamples:\n%s", command->name,
               command->usage, command->summary, strstr(text, "  -"), examples);
        g_free(text);
        g_option_context_free(context);
        exit(CLI_OK);
    }

    /* GLib drops "--" only when no later word starts with a dash. */
    char **words = *argv;
    for (int i = 1; i < *argc; i++) {
        if (strcmp(words[i], "--") == 0) {
            memmove(words + i, words + i + 1, sizeof(char *) * (*argc - i - 1));
            words[--*argc] = NULL;
            break;
        }
        if (words[i][0] == '-' && words[i][1]) {
            reject_option(words[i], entries);
            return FALSE;
        }
        if (takes_command)
            break;
    }
    return TRUE;
}
