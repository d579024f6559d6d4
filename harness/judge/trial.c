/* Keeps the texts of a trial's result. */
#include "harness/judge/trial.h"

#include <string.h>
#include <sys/wait.h>

const char *trial_printf(struct trial *trial, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return arena_take(&trial->texts, text);
}

gboolean trial_fail(struct trial *trial, enum outcome outcome, unsigned line, const char *format,
                    ...)
{
    va_list arguments;

    va_start(arguments, format);
    trial->result.message = arena_take(&trial->texts, g_strdup_vprintf(format, arguments));
    va_end(arguments);
    trial->result.outcome = outcome;
    trial->result.line = line ?: trial->made->place.line;
    trial->result.expected = trial->result.actual = trial->result.stack = NULL;
    return FALSE;
}

void trial_append(struct trial *trial, const char **list, const char *line)
{
    *list = arena_take(&trial->texts, g_strconcat(*list ?: "", *list ? "\n" : "", line, NULL));
}

static void append_faults(GString *list, const char *const *texts)
{
    for (; texts && *texts; texts++)
        g_string_append(g_string_append(list, list->len ? "\n" : ""), *texts);
}

void trial_describe(struct trial *trial)
{
    const struct scenario_case *made = trial->made;
    GString *faults = g_string_new(NULL);

    append_faults(faults, made->fault_texts);
    for (unsigned i = 0; i < made->step_count; i++)
        append_faults(faults, made->steps[i].fault_texts);
    append_faults(faults, (const char *[]){trial->swept, NULL});
    trial->result.faults = arena_take(&trial->texts, g_string_free(faults, FALSE));
    trial->result.file = made->place.file;
    trial->result.line = made->place.line;
    trial->result.gpu = made->spec.gpu;
}

void trial_clear(struct trial *trial)
{
    scenario_case_free(trial->made);
    arena_clear(&trial->texts);
    *trial = (struct trial){0};
}

const char *trial_status_text(struct trial *trial, int wait_status)
{
    if (WIFEXITED(wait_status))
        return trial_printf(trial, "exit status %d", WEXITSTATUS(wait_status));
    const char *name = signal_name(WTERMSIG(wait_status));
    return name ?: trial_printf(trial, "signal %d", WTERMSIG(wait_status));
}
