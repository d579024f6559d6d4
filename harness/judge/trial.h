/* One run of one case: what is asked, and what came of it. */
#pragma once

#include "harness/scenario/scenario.h"
#include "reports/results.h"

struct trial {
    /* Set by whoever queued it. */
    struct scenario_case *made; /* owned */
    const char *swept;          /* a sweep's rule, in force through all steps; or NULL */
    const char *swept_first;    /* of a pair: the rule that reaches the call of `swept`; or NULL */
    gboolean leads_to_pairs;    /* a swept case whose calls are recorded, as a clean run's are */

    gboolean records_calls;
    gboolean traces_calls;     /* in place of that: `calls_path` gets the lines of --trace */
    gboolean starts_afresh;    /* even where it could share its command's start */
    GHashTable *clean_crashes; /* of a sweep: filled by its clean runs, and read by the others */
    gboolean keeps_details;    /* output and calls, even if it passes */
    gboolean is_command;       /* for `matrix` or `sweep`, where a skipped kernel only warns */

    /* Set by the runner, but for the result's name, scenario and reproduce command. */
    struct result result;
    gboolean is_reported;   /* only such a run counts towards coverage, so that shards add up */
    const char *ending;     /* of the last `run` step, unless that was exit status 0 */
    const char *exception;  /* the line that names the uncaught one of a command that failed */
    guint32 rules_fired;    /* a bit for each of the rules in force at the end */
    const char *calls_path; /* if they are recorded: see struct world_recording */
    gboolean calls_were_cut;
    gboolean met_every_step; /* even if a crash that did not show has failed it since */

    /* Set by the judge. */
    gboolean *used_on_fault; /* by step; NULL if none was */
    unsigned step_warnings;
    const char *fault_site; /* the user's own frame in the result's `fault_stack`, or NULL */

    struct arena texts;
};

/* A text that lives as long as the trial. */
const char *trial_printf(struct trial *trial, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sets the outcome and the message, and returns FALSE. `line` may be 0. */
gboolean trial_fail(struct trial *trial, enum outcome outcome, unsigned line, const char *format,
                    ...) G_GNUC_PRINTF(4, 5);

/* Adds a line to one of the result's lists. */
void trial_append(struct trial *trial, const char **list, const char *line);

/* Fills in what the case alone says about the result. */
void trial_describe(struct trial *trial);

/* Adds "FILE:LINE: message" to the warnings, unless the steps have had their share. */
void trial_warn(struct trial *trial, const struct step *step, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Notes that a step was held to its `on_fault`. */
void trial_use_on_fault(struct trial *trial, const struct step *step);

/* Tells the result which `on_fault`s it has and which it used. Call it once the outcome is final.
 * `is_filtered` says that the cases that use one may have been left out. */
void trial_settle(struct trial *trial, gboolean is_filtered);

/* Takes back all that the runner and the judge have set, for another run. */
void trial_forget_result(struct trial *trial);

void trial_clear(struct trial *trial);

/* "exit status 1" or "SIGSEGV". */
const char *trial_status_text(struct trial *trial, int wait_status);
