/* Decides a case's final outcome, and gathers what explains it. */
#include "harness/judge/closing.h"

#include <string.h>

#include "harness/judge/anchors.h"
#include "harness/judge/blame.h"
#include "harness/judge/last_calls.h"
#include "harness/judge/mask.h"
#include "harness/judge/reader.h"
#include "shims/world/faults.h"

static void overrule(struct trial *trial, const char *why)
{
    const char *earlier = trial->result.message;
    const char *stack = trial->result.stack;

    trial_fail(trial, OUTCOME_ERROR, trial->result.line, "%s%s%s", why, earlier ? "\nalso: " : "",
               earlier ?: "");
    trial->result.stack = stack;
}

static void apply_findings(struct trial *trial, const struct closing *closing)
{
    unsigned allowed = closing->allowed;

    /* A rule may be for a step that was never reached. A sweep's may get ahead of the others. */
    if (!closing->ran_every_step || trial->swept)
        allowed |= ALLOW_UNFIRED_RULE;
    if (!trial->is_command)
        allowed |= DENY_SKIPPED_KERNEL;
    g_autofree char *reader =
        reader_line(closing->symbols, session_world(closing->session), trial->made->folder);
    g_autoptr(GPtrArray) findings =
        session_findings(closing->session, allowed, closing->unseen_program, reader);
    gboolean has_failed = trial->result.outcome != OUTCOME_PASSED;

    for (unsigned i = 0; findings && i < findings->len; i++) {
        const struct session_finding *finding = findings->pdata[i];
        gboolean only_warns = finding->only_warns || (finding->kind == WORLD_NOTE_UNFIRED_RULE &&
                                                      has_failed && !trial->made->xfail);

        if (only_warns)
            trial_append(trial, &trial->result.warnings, finding->text);
        else
            overrule(trial, finding->text);
    }
}

/* One bug shows under many errors, so a cause names places and leaves the error out. */
static void name_cause(struct trial *trial, const char *crash_site, const char *call_site)
{
    struct result *result = &trial->result;
    g_autofree char *headline = g_strndup(result->message, strcspn(result->message, "\n"));

    if (crash_site) {
        result->cause = trial_printf(trial, "%s in %s", headline, crash_site);
    } else if (!result->cause) {
        /* It may quote what the subject wrote. */
        g_autofree char *steady = mask_usual(headline);

        result->cause =
            trial_printf(trial, "%s after %.*s failed%s%s", steady, (int)strcspn(trial->swept, ":"),
                         trial->swept, call_site ? " in " : "", call_site ?: "");
    }
}

static void add_details(struct trial *trial, const struct closing *closing, const char *crash_site)
{
    const struct world *world = session_world(closing->session);
    struct result *result = &trial->result;
    g_autofree char *call_site = NULL;

    result->calls = arena_take(&trial->texts, last_calls_describe(world));
    if (closing->remote) {
        result->out =
            arena_take(&trial->texts, output_tail(&closing->remote->out, RESULTS_MAX_OUTPUT));
        result->err =
            arena_take(&trial->texts, output_tail(&closing->remote->err, RESULTS_MAX_OUTPUT));
    }
    if (!outcome_is_bad(result->outcome))
        return;
    g_autofree char *stack = g_strndup(world->fault_stack, sizeof world->fault_stack);
    result->fault_stack =
        arena_take(&trial->texts,
                   stack_describe_call(closing->symbols, stack, trial->made->folder, &call_site));
    trial->fault_site = call_site ? trial_printf(trial, "%s", call_site) : NULL;
    anchors_add(trial, closing->symbols, crash_site, call_site);
    if (trial->swept || (crash_site && trial->is_command))
        name_cause(trial, crash_site, call_site);
}

static gboolean shows_symptom(const struct result *result, const GRegex *symptom)
{
    g_autofree char *all = g_strjoin("\n", result->message, result->stack ?: "", result->out ?: "",
                                     result->err ?: "", NULL);
    g_autofree char *valid = g_utf8_make_valid(all, -1);

    return g_regex_match(symptom, valid, 0, NULL);
}

static void apply_xfail(struct trial *trial)
{
    const struct scenario_case *made = trial->made;
    struct result *result = &trial->result;

    if (result->outcome == OUTCOME_PASSED) {
        trial_fail(trial, OUTCOME_FAILED, 0, "passed, but is marked xfail: %s", made->xfail);
    } else if (result->outcome == OUTCOME_ERROR) {
        return;
    } else if (made->xfail_match && !shows_symptom(result, made->xfail_match)) {
        result->message =
            trial_printf(trial, "%s\nthis does not match /%s/ of the xfail: %s", result->message,
                         g_regex_get_pattern(made->xfail_match), made->xfail);
    } else {
        result->outcome = OUTCOME_XFAILED;
        result->message = trial_printf(trial, "%s\n%s", made->xfail, result->message);
    }
}

void closing_apply(struct trial *trial, const struct closing *closing)
{
    trial->rules_fired = world_rules_fired(session_world(closing->session));
    const char *crash_site =
        blame_crashes(trial, session_world(closing->session), closing->symbols);
    apply_findings(trial, closing);
    if (trial->swept && !closing->swept_fired && trial->result.outcome == OUTCOME_PASSED) {
        trial_fail(trial, OUTCOME_SKIPPED, 0, "this run never made the call that was to fail");
        trial_append(trial, &trial->result.warnings,
                     "the GPU calls differ between runs, so some could not be failed");
        return;
    }
    if (trial->result.outcome != OUTCOME_PASSED || trial->made->xfail || trial->keeps_details)
        add_details(trial, closing, crash_site);
    if (trial->made->xfail)
        apply_xfail(trial);
}
