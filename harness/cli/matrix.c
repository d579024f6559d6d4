/* gpufault matrix: runs a command on every machine under every fault. */
#include <stdio.h>
#include <string.h>

#include "harness/cli/axes.h"
#include "harness/cli/cli.h"
#include "harness/cli/grouping.h"
#include "harness/cli/machine_options.h"
#include "harness/cli/reproduce.h"

static const char examples[] =
    "  gpufault matrix -- ./app                          (the whole catalog)\n"
    "  gpufault matrix --gpu all,edge -- ./app           (and unusual and future machines)\n"
    "  gpufault matrix --gpu nvidia --fault all --expect-exit 0,1 -- ./app\n"
    "  gpufault matrix --gpu thor,h100+t4 --driver 12.8,13.0 --fault none,no-gpu -- ./app\n";

struct ignored {
    GStrv regexes;
    struct mask *mask;
};

struct matrix {
    const struct campaign_options *options;
    const struct ignored *ignored;
    const char *const *argv;
    const char *program;
    const struct machine_spec *switches;
    GPtrArray *machine_axes, *fault_axes; /* of GPtrArray: each flag's alternatives */
    GPtrArray *machines, *faults;         /* the labels of their combinations */
    char *name;
    struct grouping *grouping;
    GHashTable *fired; /* the rules that fired somewhere */
    unsigned cases_seen;
    unsigned first_pass; /* a machine's number, or G_MAXUINT */
    gboolean one_gpu_passed;
};

static struct machine_spec pick_machine(const struct matrix *matrix, unsigned number)
{
    g_autofree char **values = axes_pick(matrix->machine_axes, number);
    struct machine_spec spec = *matrix->switches;

    for (unsigned i = 0; i < MACHINE_KEYS; i++)
        MACHINE_VALUE(&spec, i) = values[i];
    return spec;
}

static void make_labels(struct matrix *matrix)
{
    for (unsigned number = 0; number < axes_count(matrix->machine_axes); number++) {
        g_autofree char **values = axes_pick(matrix->machine_axes, number);
        g_autoptr(GString) label = g_string_new(values[0] ?: "none");

        for (unsigned i = 1; i < MACHINE_KEYS; i++)
            if (((GPtrArray *)matrix->machine_axes->pdata[i])->len > 1)
                g_string_append_printf(label, " %s=%s", machine_keys[i].flag, values[i]);
        g_ptr_array_add(matrix->machines, g_utf8_make_valid(label->str, -1));
    }
    for (unsigned number = 0; number < axes_count(matrix->fault_axes); number++) {
        g_autofree char **values = axes_pick(matrix->fault_axes, number);
        g_autofree char *label = g_strjoinv("+", values);

        g_ptr_array_add(matrix->faults, g_utf8_make_valid(label, -1));
    }
}

static const char *name(void *data, unsigned index)
{
    struct matrix *matrix = data;
    g_autofree char *base = g_filename_display_basename(matrix->argv[0]);
    const char *faults = matrix->faults->pdata[index % matrix->faults->len];

    g_free(matrix->name);
    matrix->name = g_strdup_printf("%s[%s%s%s]", base,
                                   (char *)matrix->machines->pdata[index / matrix->faults->len],
                                   *faults ? "-" : "", faults);
    return matrix->name;
}

static struct scenario_case *make(void *data, unsigned index, GError **error)
{
    struct matrix *matrix = data;
    const struct campaign_options *options = matrix->options;
    const struct machine_spec spec = pick_machine(matrix, index / matrix->faults->len);
    g_autofree char **texts = axes_pick(matrix->fault_axes, index % matrix->faults->len);
    g_autofree struct world_machine *machine = machine_resolve(&spec, NULL, error);
    g_autofree struct world_faults *faults =
        machine ? faults_resolve((const char *const *)texts, machine, NULL, error) : NULL;
    const struct step step = {.kind = STEP_RUN,
                              .argv = matrix->argv,
                              .expect.exit = options->flags.expect_exit ? options->expect_exit
                                                                        : EXIT_SET_ZERO};

    if (!faults)
        return NULL;
    struct scenario_case *made = scenario_case_of_command(
        name(matrix, index), &spec, machine, (const char *const *)texts, faults, &step);
    /* A rule need only fire on some machine, which summarise() checks. */
    made->allow = ALLOW_UNFIRED_RULE;
    return made;
}

static char *reproduce(void *data, const struct trial *trial)
{
    const struct matrix *matrix = data;

    return reproduce_command(matrix->program, matrix->options, trial);
}

static void observe(void *data, unsigned index, const struct trial *trial)
{
    struct matrix *matrix = data;
    const struct world_faults *faults = trial->made->faults;

    for (unsigned r = 0; r < faults->rule_count; r++) {
        const char *rule = faults->rules[r].text;
        gboolean fired = trial->rules_fired >> r & 1 || g_hash_table_lookup(matrix->fired, rule);

        g_hash_table_insert(matrix->fired, g_strdup(rule), GINT_TO_POINTER(fired));
    }
    matrix->cases_seen++;
    if (trial->result.outcome == OUTCOME_PASSED) {
        matrix->first_pass = MIN(matrix->first_pass, index / matrix->faults->len);
        matrix->one_gpu_passed |= trial->made->machine->gpu_count == 1;
    }
    if (!trial->result.known)
        grouping_add(matrix->grouping, index, trial);
}

static void report_unfired(const struct matrix *matrix, struct report *report, const char *rule)
{
    g_autofree char *message = g_strdup_printf("the rule %s never fired on any machine", rule);

    /* It may fire in the cases that were left out. */
    if (matrix->cases_seen < matrix->machines->len * matrix->faults->len) {
        cli_warning("%s of those that ran", message);
        return;
    }
    g_autofree char *title = g_strdup_printf("%s fires", rule);
    g_autofree char *words = reproduce_join(matrix->argv);
    g_autofree char *flags = machine_options_format(
        (struct machine_spec[]){pick_machine(matrix, 0)}, (const char *[]){rule, NULL});
    g_autofree char *program = reproduce_join((const char *[]){matrix->program, NULL});
    g_autofree char *command = g_strdup_printf("%s run%s -- %s", program, flags, words);

    cli_error("%s; --allow unfired-rule accepts that", message);
    report_add(report, &(struct result){title, OUTCOME_ERROR, .scenario = words, .faults = rule,
                                        .message = message, .reproduce = command});
}

static char *explain(void *data, unsigned cell)
{
    const struct matrix *matrix = data;
    struct machine_spec spec = pick_machine(matrix, cell / matrix->faults->len);
    g_autofree char **faults = axes_pick(matrix->fault_axes, cell % matrix->faults->len);
    /* It finds a single GPU that passes by itself, and a nearer one than ours. */
    const char *versus = matrix->one_gpu_passed || matrix->first_pass == G_MAXUINT
                             ? NULL
                             : pick_machine(matrix, matrix->first_pass).gpu;

    spec.gpu = spec.gpu ?: "none";
    g_autofree char *machine = machine_options_format(&spec, (const char *const *)faults);
    return reproduce_explain(matrix->program, matrix->options, machine, versus,
                             matrix->ignored->regexes, matrix->argv);
}

static void summarise(void *data, struct report *report)
{
    const struct matrix *matrix = data;
    GHashTableIter rules;
    void *rule, *fired;

    grouping_print(matrix->grouping, explain, data);
    fflush(stdout);
    g_hash_table_iter_init(&rules, matrix->fired);
    while (g_hash_table_iter_next(&rules, &rule, &fired))
        if (!fired && !(matrix->options->runner.allow & ALLOW_UNFIRED_RULE))
            report_unfired(matrix, report, rule);
}

/* Resolves every combination, so that a mistake is reported with its flag before anything runs. */
static gboolean check_cases(struct matrix *matrix)
{
    for (unsigned number = 0; number < matrix->machines->len; number++) {
        const struct machine_spec spec = pick_machine(matrix, number);

        for (unsigned column = 0; column < matrix->faults->len; column++) {
            g_autofree char **texts = axes_pick(matrix->fault_axes, column);
            g_autofree struct world_machine *machine = NULL;
            g_autofree struct world_faults *faults = NULL;

            if (!machine_options_resolve(&spec, (const char *const *)texts, &machine, &faults))
                return FALSE;
            if (machine->gpu_count)
                grouping_set_kind(matrix->grouping, number,
                                  machine->devices[0].vendor == WORLD_AMD ? "AMD machine"
                                                                          : "NVIDIA machine");
        }
    }
    return TRUE;
}

static int run_axes(const struct campaign_options *options, const struct ignored *ignored,
                    GPtrArray *machine_axes, GPtrArray *fault_axes,
                    const struct machine_spec *switches, const char *const *argv)
{
    g_ptr_array_foreach(machine_axes, axis_drop_repeats, NULL);
    g_ptr_array_foreach(fault_axes, axis_drop_repeats, NULL);
    guint64 count = axes_count(machine_axes) * axes_count(fault_axes);
    g_autoptr(GPtrArray) machines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) fired = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *program = reproduce_program();
    g_autofree char *command = reproduce_join(argv);
    struct matrix matrix = {options,
                            ignored,
                            argv,
                            program,
                            switches,
                            machine_axes,
                            fault_axes,
                            machines,
                            faults,
                            .fired = fired,
                            .first_pass = G_MAXUINT};
    const struct campaign_source source = {count,   name,      make,    reproduce,
                                           observe, summarise, command, &matrix};

    if (count > SUITE_MAX_CASES) {
        cli_error("this matrix makes more cases than the limit of %d", SUITE_MAX_CASES);
        return CLI_USAGE;
    }
    make_labels(&matrix);
    matrix.grouping = grouping_new(machines, faults, ignored->mask);
    int status = check_cases(&matrix) ? campaign_run(options, &source) : CLI_USAGE;
    grouping_free(matrix.grouping);
    g_free(matrix.name);
    return status;
}

/* Repeating a machine's flag adds alternatives; repeating --fault combines faults, as in `run`. */
static int run_flags(const struct campaign_options *options, const struct ignored *ignored,
                     const struct machine_options *flags, const char *const *argv)
{
    g_autoptr(GPtrArray) machine_axes =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) fault_axes =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    gboolean has_flags = FALSE;

    for (unsigned i = 0; i < MACHINE_KEYS; i++)
        axes_add(machine_axes);
    for (const GOptionEntry *entry = flags->entries; entry->long_name; entry++) {
        unsigned i = 0;

        if (entry->arg == G_OPTION_ARG_NONE)
            continue;
        while (i < MACHINE_KEYS && strcmp(machine_keys[i].flag, entry->long_name) != 0)
            i++;
        for (char **list = *(GStrv *)entry->arg_data; list && *list; list++) {
            axis_add(i < MACHINE_KEYS ? machine_axes->pdata[i] : axes_add(fault_axes),
                     entry->long_name, *list);
            has_flags = TRUE;
        }
    }
    if (!has_flags)
        axis_add(machine_axes->pdata[0], "gpu", "all");
    return run_axes(options, ignored, machine_axes, fault_axes, &flags->spec, argv);
}

static gboolean compile_mask(struct ignored *ignored)
{
    g_autoptr(GError) error = NULL;

    ignored->mask = mask_new((const char *const *)ignored->regexes, &error);
    if (error)
        cli_error("--ignore: %s", error->message);
    return !error;
}

extern const struct command command_matrix;

static int run_matrix(int argc, char **argv)
{
    g_auto(CampaignOptions) options;
    struct machine_options flags;
    GStrv lists[G_N_ELEMENTS(flags.entries)] = {0};
    struct ignored ignored = {0};
    const GOptionEntry own[] = {
        {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &ignored.regexes,
         "Text that does not tell two outputs apart; repeatable", "REGEX"},
        {0},
    };
    int status = CLI_USAGE;

    campaign_options_init(&options, CAMPAIGN_COMMAND);
    machine_options_init(&flags);
    for (unsigned i = 0; flags.entries[i].long_name; i++) {
        if (flags.entries[i].arg == G_OPTION_ARG_NONE)
            continue;
        flags.entries[i].arg = G_OPTION_ARG_FILENAME_ARRAY;
        flags.entries[i].arg_data = &lists[i];
    }
    if (cli_parse(&command_matrix, examples,
                  (const GOptionEntry *[]){flags.entries, own, options.entries, NULL}, TRUE, &argc,
                  &argv) &&
        campaign_options_resolve(&options) && compile_mask(&ignored) &&
        campaign_check_command((const char *const *)argv + 1, "matrix")) {
        options.report.totals_only = TRUE;
        status = run_flags(&options, &ignored, &flags, (const char *const *)argv + 1);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_strfreev(lists[i]);
    g_strfreev(ignored.regexes);
    mask_free(ignored.mask);
    return status;
}

const struct command command_matrix = {
    "matrix", "[MACHINE] [OPTION...] -- CMD...",
    "Run a command on many machines and faults (a,b lists them), and group equal results",
    run_matrix};
