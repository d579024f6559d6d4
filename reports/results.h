/* The results of a run: what became of each case. Nothing in them depends on time, on the order in
 * which cases ended or on the number of jobs, so that merged shards equal one whole run. */
#pragma once

#include <glib.h>

/* The domain of the errors of reports/; only their text is used. */
#define REPORTS_ERROR g_quark_from_static_string("gpufault-reports")

enum outcome {
    OUTCOME_PASSED,
    OUTCOME_FAILED,
    OUTCOME_CRASHED,
    OUTCOME_HUNG,
    OUTCOME_ERROR,
    OUTCOME_SKIPPED,
    OUTCOME_XFAILED,
    OUTCOME_COUNT,
};

enum {
    RESULTS_VERSION = 1,
    RESULTS_MAX_UNCHECKED = 100, /* so many of a case's become warnings */
    RESULTS_MAX_OUTPUT = 8192,   /* of `out` and `err`, only the last so many bytes are kept */
};

/* Texts hold any bytes, and all but `name` may be NULL or empty. Lists have one item a line. */
struct result {
    const char *name; /* with `file`, `scenario` and `gpu`, identifies the case */
    enum outcome outcome;
    const char *file;        /* the scenario's */
    unsigned line;           /* of the step that failed, or else of the scenario; 0 if unknown */
    const char *scenario;    /* its name; for `matrix` and `sweep`, the command */
    const char *gpu;         /* as --gpu takes it */
    const char *faults;      /* list: the machine's, then those of `fault` steps */
    const char *message;     /* what went wrong, or why the case was skipped */
    const char *expected;    /* of a wrong answer */
    const char *actual;      /* likewise */
    const char *cause;       /* one line; failures that share it are shown as one finding */
    const char *stack;       /* list: where it crashed, innermost first */
    const char *fault_stack; /* list: where the first injected failure hit */
    const char *calls;       /* list: the last GPU calls, oldest first */
    const char *warnings;    /* list: what is worth saying but fails nothing */
    const char *out, *err;   /* what the subject wrote. g_utf8_make_valid() gets rid of NULs */
    const char *reproduce;   /* a shell command that shows this one case again */
    const char *anchors;     /* list: hashes of the code that failed, for a later --baseline */
    const char *known;       /* the outcome of a failure that is xfailed as the baseline has it */
    const char *unchecked;   /* list: warnings that hold unless some case has them as `checked` */
    const char *checked;     /* list. The results keep these as one set, and not by case */
};

struct results {
    GPtrArray *cases; /* struct result *, whose texts are valid UTF-8 and never NULL */
    size_t outcomes[OUTCOME_COUNT];
    unsigned shard, shard_count; /* from 1; both 0 for a whole run */
    guint32 selection;           /* of a shard: equal in all shards of one run */
    gboolean interrupted;
    struct coverage *coverage; /* owned; NULL if it was not measured */
    GHashTable *checked;       /* a set of the cases' lines of that name */
    GHashTable *found, *gone;  /* sets of the baseline's findings, each as a line of text */
    GStringChunk *texts;
};

struct summary {
    size_t passed, failed, skipped;
};

extern const char *const outcome_names[OUTCOME_COUNT + 1];

static inline gboolean outcome_is_bad(enum outcome outcome)
{
    return outcome >= OUTCOME_FAILED && outcome <= OUTCOME_ERROR;
}

struct results *results_new(void);
void results_free(struct results *results);
typedef struct results Results;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Results, results_free)

/* Copies the case and returns the copy. */
const struct result *results_add(struct results *results, const struct result *result);

/* Adds a line to the warnings of one of its cases. */
void results_warn(struct results *results, struct result *result, const char *warning);

void results_add_checked(struct results *results, const char *line);

/* Makes a failure that the baseline has count as an expected one, or takes that back. */
void results_set_known(struct results *results, struct result *result, gboolean is_known);

/* Its outcome, as it would be without a baseline. */
enum outcome result_own_outcome(const struct result *result);

/* Its cause, or else the first line of its message. Free with g_free(). */
char *result_headline(const struct result *result);

/* Makes warnings of what no case checked, and keeps as gone what no case found.
 * One shard of several leaves that to `merge`. */
void results_settle(struct results *results);

/* The order of every report: by file, scenario and name, with numbers in numeric order. */
int result_compare(const struct result *a, const struct result *b);
void results_sort(struct results *results);

struct summary results_summary(const struct results *results);

/* The failures, in order, grouped by their cause: an array of arrays of struct result *. */
GPtrArray *results_findings(const struct results *results);

/* A text, and the number of cases that gave it. */
struct tallied {
    const char *text;
    unsigned cases;
};

/* The distinct warnings in the order first seen, as struct tallied *. */
GPtrArray *results_warnings(const struct results *results);

/* Likewise the first lines of the messages of the cases with that outcome. */
GPtrArray *results_reasons(const struct results *results, enum outcome outcome);

/* Likewise the headlines of the known failures, which results_reasons() leaves out. */
GPtrArray *results_known(const struct results *results);

/* The texts of one of the results' sets, in order. Free only the list. */
GList *results_sorted(GHashTable *set);

/* Whether any fault but `none` was in force. */
gboolean result_has_fault(const struct result *result);

/* The texts of a case, for code that treats them alike. `key` is the name in results.json. */
struct result_field {
    const char *key;
    size_t offset;
    gboolean is_list;
    gboolean is_optional; /* left out of results.json when empty */
};

extern const struct result_field result_fields[]; /* ends with a NULL key */

#define RESULT_TEXT(result, field) G_STRUCT_MEMBER(const char *, result, (field)->offset)
