/* gpufault explain: why a command behaves differently on two machines. */
#include "harness/explain/explain.h"

#include <signal.h>
#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/cli/machine_options.h"
#include "harness/cli/reproduce.h"

static const char examples[] =
    "  gpufault explain --gpu thor --versus h100 -- ./app\n"
    "  gpufault explain --gpu gb10 -- python app.py      (versus the nearest GPU that passes)\n"
    "  gpufault explain --gpu orin --driver 12.6 --fault no-nvml --versus a100 -- ./app\n";

extern const struct command command_explain;

struct options {
    struct machine_options machine;
    struct campaign_options campaign;
    char *versus, *max_runs;
    GStrv ignore;
};

static void clear_options(struct options *options)
{
    machine_options_clear(&options->machine);
    campaign_options_clear(&options->campaign);
    g_free(options->versus);
    g_free(options->max_runs);
    g_strfreev(options->ignore);
}

static gboolean parse(struct options *options, int *argc, char ***argv)
{
    static const char *const wanted[] = {"expect-exit", "timeout", "max-processes", "cold", "allow",
                                         "deny",        NULL};
    GOptionEntry shared[G_N_ELEMENTS(wanted)] = {0}, *next = shared;
    const GOptionEntry own[] = {
        {"versus", 0, 0, G_OPTION_ARG_FILENAME, &options->versus,
         "The GPUs to compare with (default: the nearest that passes)", "GPU"},
        {"ignore", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->ignore,
         "Text that does not tell two outputs apart; repeatable", "REGEX"},
        {"max-runs", 0, 0, G_OPTION_ARG_FILENAME, &options->max_runs,
         "Stop after running the command so often (default: 100)", "N"},
        {0},
    };

    machine_options_init(&options->machine);
    campaign_options_init(&options->campaign, CAMPAIGN_COMMAND);
    for (const GOptionEntry *entry = options->campaign.entries; entry->long_name; entry++)
        if (g_strv_contains(wanted, entry->long_name))
            *next++ = *entry;
    return cli_parse(&command_explain, examples,
                     (const GOptionEntry *[]){options->machine.entries, own, shared, NULL}, TRUE,
                     argc, argv) &&
           campaign_options_resolve(&options->campaign) &&
           campaign_check_command((const char *const *)*argv + 1, "explain");
}

static gboolean check_machines(const struct options *options)
{
    g_autofree struct world_machine *a = NULL, *b = NULL;
    g_autofree struct world_faults *faults = NULL;
    g_autoptr(GError) error = NULL;
    struct machine_place place;

    if (!options->machine.spec.gpu) {
        cli_error("explain needs --gpu, the machine whose behaviour is to be explained");
        return FALSE;
    }
    if (!machine_options_resolve(&options->machine.spec,
                                 (const char *const *)options->machine.faults, &a, &faults))
        return FALSE;
    b = machine_resolve(&(struct machine_spec){.gpu = options->versus}, &place, &error);
    if (!b)
        cli_error("--versus '%.200s', column %u: %s", options->versus, place.offset + 1,
                  error->message);
    return b != NULL;
}

static char *reproduce(const void *options, const struct trial *trial)
{
    g_autofree char *program = reproduce_program();

    return reproduce_command(program, options, trial);
}

static int inquire(const struct options *options, const char *const *argv, GError **error)
{
    const struct campaign_options *campaign = &options->campaign;
    g_autoptr(Mask) mask = mask_new((const char *const *)options->ignore, error);
    guint64 max_runs = EXPLAIN_DEFAULT_RUNS;

    if (!mask) {
        g_prefix_error(error, "--ignore: ");
        return CLI_USAGE;
    }
    if (options->max_runs &&
        !g_ascii_string_to_unsigned(options->max_runs, 10, 1, G_MAXINT, &max_runs, NULL)) {
        cli_error("--max-runs takes a number from 1, not '%.200s'", options->max_runs);
        return CLI_USAGE;
    }
    struct inquiry inquiry = {
        .argv = argv,
        .a = {options->machine.spec, (const char *const *)options->machine.faults},
        .versus = options->versus,
        .exit = campaign->flags.expect_exit ? campaign->expect_exit : EXIT_SET_ZERO,
        .mask = mask,
        .runner = campaign->runner,
        .max_runs = max_runs,
        .reproduce = reproduce,
        .flags = machine_options_format,
        .warn = cli_warning,
        .data = campaign,
    };
    g_autoptr(Report) report = inquiry.runner.report = report_begin(&campaign->report, error);
    if (report && explain(&inquiry, error))
        return CLI_OK;
    return *error ? CLI_USAGE : CLI_FINDINGS;
}

static int explain_main(int argc, char **argv)
{
    struct options options __attribute__((cleanup(clear_options))) = {0};
    g_autoptr(GError) error = NULL;

    if (!parse(&options, &argc, &argv) || !check_machines(&options))
        return CLI_USAGE;
    int status = inquire(&options, (const char *const *)argv + 1, &error);
    fflush(stdout);
    if (runner_interruption()) {
        signal(runner_interruption(), SIG_DFL);
        raise(runner_interruption());
    }
    if (error)
        cli_error("%s", error->message);
    return status;
}

const struct command command_explain = {
    "explain", "MACHINE [--versus GPU] [OPTION...] -- CMD...",
    "Find the difference between two machines that makes a command behave differently",
    explain_main};
