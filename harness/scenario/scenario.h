/* Scenario files as a numbered suite of cases, each a machine and typed, checked steps.
 * Not thread-safe. Lists of strings end with NULL and are never NULL themselves. */
#pragma once

#include "harness/input/yaml.h"
#include "harness/machine/machine.h"
#include "harness/scenario/ctypes.h"
#include "harness/scenario/verdict.h"

enum {
    SUITE_MAX_CASES = 1000000,
    SCENARIO_MAX_STEPS = 10000,
    SCENARIO_MAX_ON_FAULT = 16, /* entries of one step's list */
    SCENARIO_MAX_WARNINGS = 100,
};

/* Memory in the case's process that `{out: x}` or `save: x` names. Each of those has a slot of its
 * own, written by one step and alive until the case ends. */
struct slot {
    const char *name;
    struct c_type type; /* of one element */
    gsize size;         /* in bytes */
    gboolean is_string; /* it holds one `char *`: expectations want the text behind it */
};

enum argument_kind {
    ARGUMENT_VALUE,        /* `bytes` are the argument itself, c_type_size() of them */
    ARGUMENT_BUFFER,       /* a pointer to a writable, aligned copy of `bytes` that stays alive */
    ARGUMENT_STRINGS,      /* `bytes` are strings end to end, each with its NUL: a pointer to a
                              NULL-terminated array of pointers to them */
    ARGUMENT_SLOT_ADDRESS, /* a pointer to the slot, which starts zeroed */
    ARGUMENT_SLOT_VALUE,   /* what the slot holds; an integer is converted as in C */
};

struct argument {
    enum argument_kind kind;
    unsigned slot;
    const void *bytes;
    gsize size;
};

struct expected_output {
    unsigned slot; /* this step's, or an earlier one's */
    struct c_expected value;
    struct yaml_place place;
};

/* The calls within the step to all of `functions` together number from `least` to `most`. */
struct expected_calls {
    const char *pattern, *count; /* as written */
    const GArray *functions;     /* ids, as unsigned */
    guint64 least, most;
    struct yaml_place place;
};

/* NULL or 0 means that nothing is expected. Regexes search, and take valid UTF-8. */
struct expectations {
    const struct c_expected *returns; /* call */
    const struct expected_output *outputs;
    unsigned output_count;
    const char *python_returns; /* python: a literal without tuples; it may name nan and inf */
    const char *raises;         /* a dotted name */
    const GRegex *match;        /* on the exception's text; only with `raises` */
    struct exit_set exit;       /* run: 0 unless given; in on_fault, any status unless given */
    const GRegex *out, *err;    /* stdout and stderr */
    const struct expected_calls *calls;
    unsigned call_count;
    const struct expectations *otherwise; /* in on_fault: the list's next entry */
};

enum step_kind { STEP_CALL, STEP_PYTHON, STEP_RUN, STEP_FAULT };

struct step {
    enum step_kind kind;
    struct yaml_place place;

    const struct c_function *function; /* call */
    const struct argument *arguments;  /* one for each parameter */
    int save;                          /* the slot that takes the result, or -1 */

    const char *code;             /* python */
    struct yaml_place code_place; /* of its first line */

    const char *const *argv; /* run: as written, so start it in the case's folder */

    const char *const *fault_texts; /* fault */
    const struct world_faults *faults;

    struct expectations expect;
    const struct expectations *on_fault; /* its first entry, or NULL */
};

/* Leads from `&step->expect` through the entries of `on_fault` to NULL. */
static inline const struct expectations *step_expectations_after(const struct step *step,
                                                                 const struct expectations *expect)
{
    return expect == &step->expect ? step->on_fault : expect->otherwise;
}

struct scenario_case {
    const char *name;
    const char *scenario;         /* the name without the matrix's values */
    struct yaml_place place;      /* of the scenario; `file` is the path as given or found */
    const char *const *variables; /* those that are set, of the file's ${{ env.NAME }} */
    const char *folder;           /* the file's, absolute */

    struct machine_spec spec; /* as written */
    const struct world_machine *machine;
    const char *const *fault_texts;
    const struct world_faults *faults;

    const char *const *env;  /* "NAME=value" sets, and "NAME" unsets */
    const char *library;     /* absolute, or a bare name for dlopen() to search; or NULL */
    const char *interpreter; /* absolute, or a bare name for PATH; or NULL */
    const char *setup;       /* or NULL */
    struct yaml_place setup_place;
    const char *const *requires; /* as written, but a path is made absolute */
    double timeout;              /* seconds; 0 if not given */
    unsigned allow;              /* enum allow */
    gboolean sweep;
    const char *xfail;         /* the reason, or NULL */
    const GRegex *xfail_match; /* or NULL */
    const char *warnings;      /* of expectations that cannot fail, one a line; or NULL */

    gboolean has_call, has_python; /* `setup` counts as Python */
    const struct step *steps;
    unsigned step_count;
    const struct slot *slots;
    unsigned slot_count;
};

struct suite;

struct suite *suite_new(void);
void suite_free(struct suite *suite);
typedef struct suite Suite;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suite, suite_free)

/* Adds a scenario file, or all those under a folder, and checks every case. A file is added once.
 * After an error the suite can only be freed. */
gboolean suite_add_path(struct suite *suite, const char *path, GError **error);
/* The same for the contents of a file. */
gboolean suite_add_text(struct suite *suite, const char *path, const char *bytes, gsize length,
                        GError **error);

/* What to tell the user after loading, such as YAML files that were passed over. */
const char *const *suite_warnings(const struct suite *suite);

/* The first of the cases' own warnings, each once, for a listing that runs none of them. */
const char *const *suite_case_warnings(const struct suite *suite);

unsigned suite_count(const struct suite *suite);

/* Unique within its file, valid UTF-8 on one line, and owned by the suite. */
const char *suite_case_name(const struct suite *suite, unsigned index);

/* Makes a case, which must be freed before the suite. Fails only if a profile changed on disk. */
struct scenario_case *suite_case(struct suite *suite, unsigned index, GError **error);

/* The case that `matrix` and `sweep` make of a command: one `run` step in the working folder. It
 * copies everything but what `step` points to. */
struct scenario_case *scenario_case_of_command(const char *name, const struct machine_spec *spec,
                                               const struct world_machine *machine,
                                               const char *const *fault_texts,
                                               const struct world_faults *faults,
                                               const struct step *step);

void scenario_case_free(struct scenario_case *made);
typedef struct scenario_case ScenarioCase;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScenarioCase, scenario_case_free)
