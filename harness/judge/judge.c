/* Checks a step's result, output and GPU calls, and words the failures. */
#include "harness/judge/judge.h"

#include <string.h>
#include <sys/wait.h>

#include "harness/judge/misses.h"
#include "harness/judge/traceback.h"
#include "harness/process/protocol.h"

enum { SHOWN_OUTPUT = 400, SHOWN_TRACEBACK = 8000 };

/* One set of a step's expectations, and where its share of the evidence starts. */
struct hearing {
    struct trial *trial;
    const struct evidence *evidence;
    const struct expectations *expect;
    unsigned line;
    unsigned index; /* 0 for the step's own, and from 1 in its on_fault */
    unsigned earlier_outputs, earlier_calls;
    struct miss *miss;
};

const char *judge_subject(const struct step *step)
{
    return step->kind == STEP_CALL     ? step->function->name
           : step->kind == STEP_RUN    ? step->argv[0]
           : step->kind == STEP_PYTHON ? "the Python step"
                                       : "the fault step";
}

static guint64 count_calls(const struct world *world, const struct expected_calls *calls)
{
    guint64 count = 0;

    for (unsigned i = 0; i < calls->functions->len; i++)
        count += world->functions[g_array_index(calls->functions, unsigned, i)].calls;
    return count;
}

void judge_prepare(const struct evidence *evidence)
{
    const struct step *step = evidence->step;

    g_array_set_size(evidence->counts_before, 0);
    for (const struct expectations *expect = &step->expect; expect;
         expect = step_expectations_after(step, expect)) {
        for (unsigned i = 0; i < expect->call_count; i++) {
            guint64 count = count_calls(evidence->world, &expect->calls[i]);

            g_array_append_val(evidence->counts_before, count);
        }
    }
}

static gboolean differ(const struct hearing *hearing, unsigned line, const char *what,
                       const char *expected, const char *actual)
{
    struct trial *trial = hearing->trial;

    trial_fail(trial, OUTCOME_FAILED, line, "%s: expected %s%s, got %s", what, expected,
               hearing->index ? " under the fault" : "", actual);
    hearing->miss->what = what;
    trial->result.expected = trial_printf(trial, "%s", expected);
    trial->result.actual = trial_printf(trial, "%s", actual);
    return FALSE;
}

static gboolean check_value(const struct hearing *hearing, unsigned line, const char *output,
                            const struct c_expected *expected)
{
    const char *function = hearing->evidence->step->function->name;
    size_t size;
    const void *found = message_next(hearing->evidence->reply, &size);

    if (expected && expected->match && expected->type.pointers && size >= WIRE_MAX_TEXT)
        trial_warn(hearing->trial, hearing->evidence->step,
                   "the regex saw only the first %d MiB of the text; check the rest in a line of "
                   "glue",
                   WIRE_MAX_TEXT >> 20);
    if (!expected || c_expected_met(expected, found, size))
        return TRUE;
    g_autofree char *wanted = c_expected_describe(expected);
    g_autofree char *actual = c_expected_describe_found(expected, found, size);
    return differ(hearing, line,
                  output ? trial_printf(hearing->trial, "%s of %s", output, function) : function,
                  wanted, actual);
}

static gboolean check_call(const struct hearing *hearing)
{
    const struct expectations *expect = hearing->expect;
    struct message *reply = hearing->evidence->reply;

    message_next(reply, NULL);
    if (!check_value(hearing, hearing->line, NULL, expect->returns))
        return FALSE;
    for (unsigned i = 0; i < hearing->earlier_outputs; i++)
        message_next(reply, NULL);
    for (unsigned i = 0; i < expect->output_count; i++) {
        const struct expected_output *output = &expect->outputs[i];

        if (!check_value(hearing, output->place.line,
                         hearing->trial->made->slots[output->slot].name, &output->value))
            return FALSE;
    }
    return TRUE;
}

/* What a function must not do, whatever it was expected to return. */
static gboolean check_conduct(struct trial *trial, const struct evidence *evidence,
                              unsigned allowed)
{
    const struct step *step = evidence->step;
    struct api_error error = {.name = "an error"};
    size_t size;

    evidence->reply->cursor = 0;
    const struct wire_called *called = message_next(evidence->reply, &size);
    if (size != sizeof *called || called->overrun >= (int)trial->made->slot_count)
        return trial_fail(trial, OUTCOME_ERROR, step->place.line,
                          "%s damaged the memory of gpufault's worker", step->function->name);
    if (called->overrun >= 0) {
        const struct slot *slot = &trial->made->slots[called->overrun];

        return trial_fail(trial, OUTCOME_FAILED, step->place.line,
                          "%s wrote past the %zu byte%s of the output '%s'", step->function->name,
                          slot->size, slot->size == 1 ? "" : "s", slot->name);
    }
    if (!called->pending_error || allowed & ALLOW_PENDING_ERROR)
        return TRUE;
    enum api runtime = library_runtime(called->pending_vendor);
    api_error_find(runtime, 0, called->pending_error, &error);
    return trial_fail(trial, OUTCOME_FAILED, step->place.line,
                      "%s left %s pending for the next caller's %sGetLastError; clear it, or allow "
                      "pending-error",
                      step->function->name, error.name, library_of(runtime)->prefix);
}

static void doubt_python(const struct hearing *hearing, const char *text)
{
    /* A swept case would only repeat these. */
    static const struct {
        enum python_result bit;
        const char *warning;
    } idle[] = {
        {PYTHON_DROPS_COMPARISON, "nothing looks at the result of a comparison, so it cannot fail; "
                                  "write assert before it, or end with it and add 'returns: true'"},
        {PYTHON_ASSERTS_TUPLE,
         "an assert of a tuple cannot fail; remove the brackets around its message"},
        {PYTHON_DROPS_FALSE, "the block gives False, and nothing looks at that; add 'returns'"},
        {PYTHON_DROPS_COROUTINE,
         "the block gives a coroutine, which never runs; pass it to asyncio.run()"},
    };
    const struct step *step = hearing->evidence->step;
    int result = hearing->evidence->reply->header.number;

    for (size_t i = 0; !hearing->trial->swept && i < G_N_ELEMENTS(idle); i++)
        if (result & idle[i].bit)
            trial_warn(hearing->trial, step, "%s", idle[i].warning);
    if (result & PYTHON_THREAD_RAISED)
        trial_warn(hearing->trial, step,
                   "a thread raised %s, which fails no step; run it in a ThreadPoolExecutor, and "
                   "ask for its result()",
                   text);
    if (result & PYTHON_HAS_NO_VALUE && g_strcmp0(hearing->expect->python_returns, "None") == 0)
        trial_warn(hearing->trial, step,
                   "the block ends with a statement, so 'returns: null' cannot fail; end it with "
                   "the expression to check");
    if (result & PYTHON_CUT_TEXT && hearing->expect->match)
        trial_warn(hearing->trial, step,
                   "match saw only the first MiB of the exception's text; catch it in the step and "
                   "assert on the whole");
}

static void keep_traceback(struct trial *trial, const char *traceback)
{
    g_auto(Uncaught) uncaught = traceback_find(traceback, TRUE);
    size_t length = strlen(traceback);

    trial->result.stack =
        trial_printf(trial, "%s", traceback + length - MIN(length, SHOWN_TRACEBACK));
    if (uncaught.cause)
        trial->result.cause = trial_printf(trial, "%s", uncaught.cause);
}

static gboolean check_python(const struct hearing *hearing)
{
    const struct expectations *expect = hearing->expect;
    struct trial *trial = hearing->trial;
    struct message *reply = hearing->evidence->reply;
    gboolean met = reply->header.number & PYTHON_MET << hearing->index;
    const char *summary = message_next(reply, NULL) ?: "";
    g_autofree char *text = g_utf8_make_valid(message_next(reply, NULL) ?: "", -1);
    const char *traceback = message_next(reply, NULL) ?: "";
    const char *wanted = expect->match ? trial_printf(trial, "%s matching /%s/", expect->raises,
                                                      g_regex_get_pattern(expect->match))
                                       : expect->raises;
    const char *what = judge_subject(hearing->evidence->step);

    doubt_python(hearing, text);
    if (!(reply->header.number & PYTHON_RAISED)) {
        if (wanted)
            return differ(hearing, hearing->line, what, wanted, "no exception");
        return !expect->python_returns || met ||
               differ(hearing, hearing->line, what, expect->python_returns, summary);
    }
    if (met && (!expect->match || g_regex_match(expect->match, text, 0, NULL)))
        return TRUE;
    if (wanted || expect->python_returns)
        differ(hearing, hearing->line, what, wanted ?: expect->python_returns, summary);
    else
        trial_fail(trial, OUTCOME_FAILED, hearing->line, "%s raised %s", what, summary);
    keep_traceback(trial, traceback);
    return FALSE;
}

gboolean judge_setup(struct trial *trial, struct message *reply)
{
    if (!(reply->header.number & PYTHON_RAISED))
        return TRUE;
    const char *summary = message_next(reply, NULL) ?: "";
    /* Without its subject a case shows nothing, and no xfail may hide that. */
    gboolean lacks_module = g_str_has_prefix(summary, "ModuleNotFoundError");

    trial_fail(trial, lacks_module ? OUTCOME_ERROR : OUTCOME_FAILED, trial->made->setup_place.line,
               "the setup raised %s", summary);
    message_next(reply, NULL);
    keep_traceback(trial, message_next(reply, NULL) ?: "");
    return FALSE;
}

static gboolean check_run(const struct hearing *hearing)
{
    struct trial *trial = hearing->trial;
    const char *program = hearing->evidence->step->argv[0];
    int status = hearing->evidence->reply->header.number;

    if (exit_set_has(&hearing->expect->exit, status))
        return TRUE;
    if (WIFSIGNALED(status))
        return trial_fail(trial, OUTCOME_CRASHED, hearing->line, "%s died of %s", program,
                          trial_status_text(trial, status));
    g_autofree char *wanted = exit_set_describe(&hearing->expect->exit);
    return differ(
        hearing, hearing->line, program,
        trial_printf(trial, "%s%s", g_ascii_isdigit(*wanted) ? "exit status " : "", wanted),
        trial_status_text(trial, status));
}

static gboolean check_output(const struct hearing *hearing, const char *stream, const GRegex *regex,
                             const struct output *output)
{
    struct trial *trial = hearing->trial;

    if (!regex)
        return TRUE;
    if (output_has_gap(output))
        trial_warn(trial, hearing->evidence->step,
                   "the middle of %s was dropped, and its regex did not see it; keep it under %d "
                   "MiB, or write it to a file and search that in a run step",
                   stream, 3 * OUTPUT_KEPT >> 20);
    g_autofree char *text = output_step(output);
    g_autoptr(GError) error = NULL;
    if (g_regex_match_full(regex, text, -1, 0, 0, NULL, &error))
        return TRUE;
    /* No xfail may take this for the subject's failure. */
    if (error)
        return trial_fail(trial, OUTCOME_ERROR, hearing->line, "%s: %s; simplify the regex", stream,
                          error->message);
    const struct c_expected as_text = {.is_text = TRUE};
    gsize length = strlen(text), skipped = length > SHOWN_OUTPUT ? length - SHOWN_OUTPUT : 0;
    g_autofree char *shown = c_expected_describe_found(&as_text, text + skipped, length - skipped);
    return differ(hearing, hearing->line,
                  trial_printf(trial, "%s of %s", stream, judge_subject(hearing->evidence->step)),
                  trial_printf(trial, "text matching /%s/", g_regex_get_pattern(regex)),
                  trial_printf(trial, "%s%s", skipped ? "..." : "", shown));
}

static gboolean check_calls(const struct hearing *hearing)
{
    const struct evidence *evidence = hearing->evidence;
    unsigned first = hearing->earlier_calls;

    for (unsigned i = 0; i < hearing->expect->call_count; i++) {
        const struct expected_calls *calls = &hearing->expect->calls[i];
        guint64 count = count_calls(evidence->world, calls) -
                        g_array_index(evidence->counts_before, guint64, first + i);

        if (count < calls->least || count > calls->most)
            return differ(hearing, calls->place.line,
                          trial_printf(hearing->trial, "calls to %s", calls->pattern), calls->count,
                          trial_printf(hearing->trial, "%" G_GUINT64_FORMAT, count));
    }
    return TRUE;
}

static gboolean meets(const struct hearing *hearing)
{
    const struct evidence *evidence = hearing->evidence;
    enum step_kind kind = evidence->step->kind;

    evidence->reply->cursor = 0;
    return (kind != STEP_CALL || check_call(hearing)) &&
           (kind != STEP_PYTHON || check_python(hearing)) &&
           (kind != STEP_RUN || check_run(hearing)) &&
           check_output(hearing, "stdout", hearing->expect->out, &evidence->remote->out) &&
           check_output(hearing, "stderr", hearing->expect->err, &evidence->remote->err) &&
           check_calls(hearing);
}

/* Goes on from the hearing of the step's own expectations. */
static gboolean meets_on_fault(struct hearing hearing)
{
    /* No crash, hang or exception. */
    static const struct expectations survival = {
        .exit.statuses = {G_MAXUINT64, G_MAXUINT64, G_MAXUINT64, G_MAXUINT64}};
    const struct step *step = hearing.evidence->step;
    struct trial *trial = hearing.trial;
    const struct result before = trial->result;
    struct miss misses[SCENARIO_MAX_ON_FAULT] = {0};

    if (step->on_fault)
        trial_use_on_fault(trial, step);
    for (const struct expectations *entry = step->on_fault ?: &survival; entry;
         entry = entry->otherwise) {
        hearing.earlier_outputs += hearing.expect->output_count;
        hearing.earlier_calls += hearing.expect->call_count;
        hearing.expect = entry;
        hearing.miss = &misses[hearing.index++];
        trial->result = before;
        if (meets(&hearing))
            return TRUE;
        hearing.miss->result = trial->result;
    }
    misses_report(trial, judge_subject(step), misses, hearing.index);
    return FALSE;
}

/* An exit status says nothing of why a Python program failed. */
static void name_exception(struct trial *trial, const struct evidence *evidence)
{
    struct result *result = &trial->result;
    g_autofree char *text = output_step(&evidence->remote->err);
    g_auto(Uncaught) uncaught = traceback_find(text, evidence->reply->header.number != 0);
    int headline = (int)strcspn(result->message, "\n");

    if (!uncaught.cause)
        return;
    trial->exception = trial_printf(trial, "%s", uncaught.summary);
    result->cause = trial_printf(trial, "%s", uncaught.cause);
    result->message = trial_printf(trial, "%.*s after %s%s", headline, result->message,
                                   uncaught.summary, result->message + headline);
}

/* Nobody has said that a command which passes like this is as it should be. */
static void warn_of_exception(struct trial *trial, const struct evidence *evidence)
{
    gboolean has_failed = evidence->reply->header.number != 0;
    g_autofree char *text = output_step(&evidence->remote->err);
    g_auto(Uncaught) uncaught = traceback_find(text, has_failed);

    if (uncaught.cause && !has_failed)
        trial_append(trial, &trial->result.warnings,
                     trial_printf(trial, "%s ended a thread or a child", uncaught.cause));
    else if (uncaught.cause && trial->swept && !evidence->step->on_fault)
        trial_append(trial, &trial->result.warnings,
                     trial_printf(trial,
                                  "%s was not caught; with --expect-exit 0 that is a finding",
                                  uncaught.cause));
}

/* A library that retries or ignores a failed call gives such a failure for each of those calls. */
static void suggest_list(const struct hearing *own, const struct result *before)
{
    struct trial *trial = own->trial;
    const struct result failed = trial->result;

    trial->result = *before;
    gboolean is_normal = meets(own);
    trial->result = failed;
    if (is_normal)
        trial_warn(trial, own->evidence->step,
                   "the step gave its normal answer under a fault; if that will do, make on_fault "
                   "a list that has it too");
}

gboolean judge_step(struct trial *trial, const struct evidence *evidence, enum standard standard,
                    unsigned allowed)
{
    const struct step *step = evidence->step;
    const struct result before = trial->result;
    struct miss miss;
    const struct hearing own = {trial, evidence, &step->expect, step->place.line, .miss = &miss};
    gboolean met = !(standard == STANDARD_ON_FAULT && step->on_fault) && meets(&own);

    if (!met && standard != STANDARD_OWN) {
        trial->result = before;
        met = meets_on_fault(own);
        if (!met && step->on_fault && !step->on_fault->otherwise && !trial->is_command)
            suggest_list(&own, &before);
    }
    if (!met && step->kind == STEP_RUN && trial->result.outcome == OUTCOME_FAILED)
        name_exception(trial, evidence);
    if (met && trial->is_command)
        warn_of_exception(trial, evidence);
    return met && (step->kind != STEP_CALL || check_conduct(trial, evidence, allowed));
}
