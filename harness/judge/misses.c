/* Joins the misses in one sentence where they are about one value, and otherwise lists them. */
#include "harness/judge/misses.h"

#include <string.h>

static gboolean is_like(const struct miss *one, const struct miss *other)
{
    return one->what && other->what && !strcmp(one->what, other->what) &&
           !strcmp(one->result.actual, other->result.actual);
}

void misses_report(struct trial *trial, const char *subject, const struct miss *misses,
                   unsigned count)
{
    struct result *result = &trial->result;
    g_autoptr(GString) expected = g_string_new(NULL);
    g_autoptr(GString) list = g_string_new(NULL);
    gboolean are_alike = TRUE, are_same = TRUE;
    const struct miss *shown = misses;

    for (const struct miss *miss = misses; miss < misses + count; miss++) {
        /* This entry could not be checked, so it may have been met. */
        if (miss->result.outcome == OUTCOME_ERROR) {
            *result = miss->result;
            return;
        }
        /* A signal that some entry allows is no crash. */
        if (miss->result.outcome < shown->result.outcome)
            shown = miss;
        are_alike &= is_like(miss, misses);
        are_same &= !strcmp(miss->result.message, misses->result.message);
        g_string_append_printf(expected, "%s%s", miss > misses ? " or " : "",
                               miss->result.expected ?: "");
        g_string_append_printf(list, "\n%u. %s", (unsigned)(miss - misses) + 1,
                               miss->result.message);
    }
    *result = shown->result;
    if (are_same)
        return;
    if (are_alike) {
        result->expected = trial_printf(trial, "%s", expected->str);
        result->message = trial_printf(trial, "%s: expected %s under the fault, got %s",
                                       shown->what, result->expected, result->actual);
        return;
    }
    result->expected = result->actual = NULL;
    result->message = trial_printf(trial, "%s met none of the %u entries of its on_fault%s",
                                   subject, count, list->str);
}
