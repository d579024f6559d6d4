/* Holds the crashes against the steps' expectations, and against the clean run's. */
#include "harness/judge/blame.h"

#include <sys/wait.h>

#include "harness/judge/anchors.h"
#include "harness/judge/judge.h"

enum { MOST_WARNINGS = 8 };

static const struct step *step_of(const struct trial *trial, const struct crash *crash)
{
    return &trial->made->steps[MIN(crash->step, trial->made->step_count - 1)];
}

/* A regex that would match without the sanitizer's name, as one that forbids it may, does not. */
static gboolean asks_for(const GRegex *regex, const char *report)
{
    g_autoptr(GString) nameless = g_string_new(report);

    g_string_replace(nameless, "Sanitizer", "", 0);
    g_string_replace(nameless, "runtime error", "", 0);
    return g_regex_match(regex, report, 0, NULL) && !g_regex_match(regex, nameless->str, 0, NULL);
}

static gboolean names_crash(const struct expectations *expect, const struct crash *crash)
{
    if (crash->state != WORLD_CRASH_REPORTED)
        return crash->signal > 0 && exit_set_has(&expect->exit, W_EXITCODE(0, crash->signal));
    return expect->err &&
           (asks_for(expect->err, crash->report) || asks_for(expect->err, crash->what));
}

static gboolean is_expected(const struct trial *trial, const struct crash *crash)
{
    const struct step *step = step_of(trial, crash);

    for (const struct expectations *expect = &step->expect; expect;
         expect = trial->swept ? step_expectations_after(step, expect) : NULL)
        if (names_crash(expect, crash))
            return TRUE;
    return FALSE;
}

/* A handler that jumps out may only have been probing the processor, as OpenSSL's does. */
static gboolean counts(const struct trial *trial, const struct crash *crash)
{
    if (crash->state == WORLD_CRASH_ESCAPED)
        return trial->swept && crash->signal != SIGILL && crash->signal != SIGTRAP &&
               crash->signal != SIGSYS;
    return crash->state >= WORLD_CRASH_DIED;
}

static void convict(struct trial *trial, const struct crash *crash)
{
    const struct step *step = step_of(trial, crash);
    const char *earlier = trial->result.message;

    trial_fail(trial, OUTCOME_CRASHED, step->place.line, "%s %s%s%s",
               crash->is_own ? judge_subject(step) : crash->program, crash->what,
               earlier ? "\nalso: " : "", earlier ?: "");
}

static void warn(struct trial *trial, const struct crash *crash, GHashTable *said)
{
    char *text = crash_describe(crash);

    if (g_hash_table_add(said, text) && g_hash_table_size(said) <= MOST_WARNINGS)
        trial_append(trial, &trial->result.warnings,
                     trial_printf(trial, "%s%s", text,
                                  trial->records_calls
                                      ? "; the sweep ignores a crash that its clean run has"
                                      : ""));
}

/* Crashes with no stack all look alike, so each in the clean run excuses only one. */
static char *identify(const struct crash *crash, GHashTable *counts)
{
    unsigned earlier =
        *crash->stack ? 0 : GPOINTER_TO_UINT(g_hash_table_lookup(counts, crash->identity));

    g_hash_table_insert(counts, crash->identity, GUINT_TO_POINTER(earlier + 1));
    return g_strdup_printf("%u %s", earlier, crash->identity);
}

const char *blame_crashes(struct trial *trial, const struct world *world, struct symbols *symbols)
{
    g_autoptr(GPtrArray) crashes = crashes_read(world, symbols, trial->made->folder);
    enum outcome outcome = trial->result.outcome;
    const struct crash *shown = NULL;

    trial->met_every_step = outcome == OUTCOME_PASSED;
    if (!crashes)
        return NULL;
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) counts_by_identity = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) blamed = g_hash_table_new(g_str_hash, g_str_equal);
    for (unsigned i = 0; i < crashes->len; i++) {
        const struct crash *crash = crashes->pdata[i];
        gboolean is_judged = crash->is_own && crash->state == WORLD_CRASH_DIED;
        g_autofree char *identity = identify(crash, counts_by_identity);
        gboolean is_known = trial->swept && g_hash_table_contains(trial->clean_crashes, identity);

        if (trial->records_calls)
            g_hash_table_add(trial->clean_crashes, g_steal_pointer(&identity));
        if (is_judged ? outcome != OUTCOME_CRASHED
                      : !counts(trial, crash) || is_known || is_expected(trial, crash))
            continue;
        if (!(crash->is_own || trial->swept) || outcome > OUTCOME_CRASHED)
            warn(trial, crash, said);
        else if (g_hash_table_add(blamed, crash->identity) && shown)
            anchors_add_later(trial, symbols, crash);
        else
            shown = shown ?: crash;
    }
    if (crashes_lost(world))
        trial_append(trial, &trial->result.warnings, crashes_lost(world));
    if (!shown)
        return NULL;
    if (!shown->is_own || shown->state != WORLD_CRASH_DIED)
        convict(trial, shown);
    trial->result.stack = trial_printf(trial, "%s", shown->stack);
    return shown->site ? trial_printf(trial, "%s", shown->site) : NULL;
}
