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
    trial->result.expected = trial->result.actual = trial->result.stack = trial->result.cause =
        NULL;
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
    append_faults(faults, (const char *[]){trial->swept_first, NULL});
    append_faults(faults, (const char *[]){trial->swept, NULL});
    trial->result.faults = arena_take(&trial->texts, g_string_free(faults, FALSE));
    trial->result.file = made->place.file;
    trial->result.line = made->place.line;
    trial->result.gpu = made->spec.gpu;
    /* The clean run speaks for its sweep. */
    trial->result.warnings = trial->swept ? NULL : made->warnings;
}

void trial_warn(struct trial *trial, const struct step *step, const char *format, ...)
{
    va_list arguments;

    if (trial->step_warnings++ >= SCENARIO_MAX_WARNINGS)
        return;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    trial_append(trial, &trial->result.warnings,
                 trial_printf(trial, "%s:%u: %s", step->place.file, step->place.line, text));
}

void trial_use_on_fault(struct trial *trial, const struct step *step)
{
    if (!trial->used_on_fault)
        trial->used_on_fault = arena_new(&trial->texts, gboolean, trial->made->step_count);
    trial->used_on_fault[step - trial->made->steps] = TRUE;
}

static gboolean has_used_on_fault(const struct trial *trial, unsigned index)
{
    /* A step that crashes or hangs under the fault never comes before the judge. */
    return (trial->used_on_fault && trial->used_on_fault[index]) ||
           (outcome_is_bad(trial->result.outcome) &&
            trial->result.line == trial->made->steps[index].place.line);
}

void trial_settle(struct trial *trial, gboolean is_filtered)
{
    enum outcome outcome = trial->result.outcome;
    GString *lines = NULL;

    if (is_filtered || (!trial->swept && outcome != OUTCOME_PASSED && outcome != OUTCOME_XFAILED))
        return;
    for (unsigned i = 0; i < trial->made->step_count; i++) {
        const struct step *step = &trial->made->steps[i];

        if (!step->on_fault || (trial->swept && !has_used_on_fault(trial, i)))
            continue;
        lines = lines ? g_string_append_c(lines, '\n') : g_string_new(NULL);
        g_string_append_printf(lines,
                               "%s:%u: the on_fault of step %u was never checked, as no swept call "
                               "failed there; move it to a step that calls the GPU in a case with "
                               "'sweep: true', or remove it",
                               step->place.file, step->place.line, i + 1);
    }
    if (lines)
        *(trial->swept ? &trial->result.checked : &trial->result.unchecked) =
            arena_take(&trial->texts, g_string_free(lines, FALSE));
}

void trial_forget_result(struct trial *trial)
{
    memset(&trial->result, 0, offsetof(struct trial, texts) - offsetof(struct trial, result));
    trial_describe(trial);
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
