/* Words `gpufault test` and `gpufault run` commands for single cases. */
#include "harness/cli/reproduce.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "harness/cli/machine_options.h"

#define SHELL_SAFE G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=:,./@%"

static void append_quoted(GString *command, const char *word)
{
    if (*word && !word[strspn(word, SHELL_SAFE)]) {
        g_string_append(command, word);
    } else if (g_utf8_validate(word, -1, NULL)) {
        g_autofree char *quoted = g_shell_quote(word);

        g_string_append(command, quoted);
    } else {
        /* Reports hold only UTF-8, so the shell must make the other bytes. */
        g_string_append(command, "\"$(printf '");
        for (; *word; word++)
            g_string_append_printf(command, g_ascii_isalnum(*word) ? "%c" : "\\%03o",
                                   (guint8)*word);
        g_string_append(command, "')\"");
    }
}

static void append_word(GString *command, const char *word)
{
    append_quoted(g_string_append(command, command->len ? " " : ""), word);
}

char *reproduce_join(const char *const *words)
{
    GString *command = g_string_new(NULL);

    for (; *words; words++)
        append_word(command, *words);
    return g_string_free(command, FALSE);
}

char *reproduce_program(void)
{
    g_autofree char *on_path = g_find_program_in_path("gpufault");
    struct stat found, own;
    gboolean is_this = on_path && stat(on_path, &found) == 0 && stat("/proc/self/exe", &own) == 0 &&
                       found.st_dev == own.st_dev && found.st_ino == own.st_ino;

    return g_strdup(is_this ? "gpufault" : program_invocation_name);
}

static void append_flag(GString *command, const char *flag, const char *value)
{
    if (!value)
        return;
    append_word(command, flag);
    append_word(command, value);
}

static void append_flags(GString *command, const char *flag, char *const *values)
{
    for (; values && *values; values++)
        append_flag(command, flag, *values);
}

char *reproduce_scenario(const char *program, const struct campaign_options *options,
                         const struct trial *trial)
{
    const struct campaign_flags *flags = &options->flags;
    const char *file = trial->made->place.file;
    g_autofree char *name = g_regex_escape_string(trial->result.name, -1);
    g_autofree char *filter = g_strconcat("^", name, "$", NULL);
    GString *command = g_string_new(NULL);

    for (const char *const *variable = trial->made->variables; *variable; variable++) {
        const char *value = g_getenv(*variable);

        /* Paths only: reports are shared, and any other value could be a secret. */
        if (!value || !g_file_test(value, G_FILE_TEST_EXISTS))
            continue;
        append_word(command, *variable);
        append_quoted(g_string_append_c(command, '='), value);
    }
    append_flag(command, program, "test");
    append_flag(command, "--python", flags->python);
    append_flag(command, "--timeout", flags->timeout);
    append_flag(command, "--max-processes", flags->max_processes);
    append_flags(command, "--allow", flags->allow);
    append_flags(command, "--deny", flags->deny);
    append_flag(command, "--per-site", trial->swept ? flags->per_site : NULL);
    append_flags(command, "--functions", trial->swept_first ? flags->functions : NULL);
    append_flag(command, "--depth", trial->swept_first ? flags->depth : NULL);
    g_string_append(command, options->no_skip ? " --no-skip" : "");
    append_flag(command, "--filter", filter);
    g_string_append(command, *file == '-' ? " --" : "");
    append_word(command, file);
    return g_string_free(command, FALSE);
}

char *reproduce_command(const char *program, const struct campaign_options *options,
                        const struct trial *trial)
{
    const struct scenario_case *made = trial->made;
    g_autofree char *machine = machine_options_format(&made->spec, NULL);
    g_autofree char *timeout = g_strdup_printf("%g", options->runner.timeout);
    g_autofree char *words = reproduce_join(made->steps[0].argv);
    gboolean others_may_not_fire =
        made->faults->rule_count && (trial->swept || !trial->rules_fired);
    GString *command = g_string_new(NULL);

    append_flag(command, program, "run");
    g_string_append(command, machine);
    append_flag(command, "--fault", trial->swept_first);
    append_flag(command, "--fault", trial->swept);
    append_flags(command, "--fault", (char *const *)made->fault_texts);
    append_flag(command, "--timeout", trial->result.outcome == OUTCOME_HUNG ? timeout : NULL);
    append_flags(command, "--allow", options->flags.allow);
    append_flags(command, "--deny", options->flags.deny);
    append_flag(command, "--allow",
                others_may_not_fire && trial->result.outcome != OUTCOME_ERROR ? "unfired-rule"
                                                                              : NULL);
    g_string_append_printf(command, " -- %s", words);
    return g_string_free(command, FALSE);
}

char *reproduce_explain(const char *program, const struct campaign_options *options,
                        const char *machine, const char *versus, char *const *ignore,
                        const char *const *argv)
{
    const struct campaign_flags *flags = &options->flags;
    g_autofree char *words = reproduce_join(argv);
    GString *command = g_string_new(NULL);

    append_flag(command, program, "explain");
    g_string_append(command, machine);
    append_flag(command, "--versus", versus);
    append_flag(command, "--expect-exit", flags->expect_exit);
    append_flag(command, "--timeout", flags->timeout);
    append_flag(command, "--max-processes", flags->max_processes);
    append_flags(command, "--allow", flags->allow);
    append_flags(command, "--deny", flags->deny);
    append_flags(command, "--ignore", ignore);
    g_string_append(command, options->cold ? " --cold" : "");
    g_string_append_printf(command, " -- %s", words);
    return g_string_free(command, FALSE);
}
