/* gpufault sweep: fails each GPU call of a command in turn. */
#include "harness/cli/cli.h"
#include "harness/cli/machine_options.h"
#include "harness/cli/reproduce.h"

static const char examples[] =
    "  gpufault sweep --gpu h100 -- ./app\n"
    "  gpufault sweep --gpu mi300x --functions 'hipMalloc*' --per-site all -- ./app\n"
    "  gpufault sweep --gpu h100 --depth 2 -- ./app      (also its fallbacks and clean-up)\n"
    "  gpufault sweep --gpu h100 --baseline known -- ./app      (an earlier --report)\n"
    "  gpufault sweep --gpu thor --expect-exit 0,1,SIGABRT --report out -- python3 probe.py\n";

struct sweep {
    const struct campaign_options *options;
    const struct machine_options *flags;
    const struct world_machine *machine;
    const struct world_faults *faults;
    const char *const *argv;
    const char *name, *program;
    struct expectations on_fault;
};

static const char *name(void *data, unsigned index)
{
    (void)index;
    return ((struct sweep *)data)->name;
}

static struct scenario_case *make(void *data, unsigned index, GError **error)
{
    const struct sweep *sweep = data;
    const struct step step = {.kind = STEP_RUN,
                              .argv = sweep->argv,
                              .expect.exit = EXIT_SET_ZERO,
                              .on_fault =
                                  sweep->options->flags.expect_exit ? &sweep->on_fault : NULL};
    struct scenario_case *made =
        scenario_case_of_command(sweep->name, &sweep->flags->spec, sweep->machine,
                                 (const char *const *)sweep->flags->faults, sweep->faults, &step);

    (void)index, (void)error;
    made->sweep = TRUE;
    return made;
}

static char *reproduce(void *data, const struct trial *trial)
{
    const struct sweep *sweep = data;

    return reproduce_command(sweep->program, sweep->options, trial);
}

static int sweep_command(const struct campaign_options *options,
                         const struct machine_options *flags, const char *const *argv)
{
    g_autofree struct world_machine *machine = NULL;
    g_autofree struct world_faults *faults = NULL;

    if (!campaign_check_command(argv, "sweep") ||
        !machine_options_resolve(&flags->spec, (const char *const *)flags->faults, &machine,
                                 &faults))
        return CLI_USAGE;
    if (!flags->spec.gpu)
        cli_warning("without --gpu the machine has no GPU, so there is little to sweep");

    g_autofree char *command = reproduce_join(argv);
    g_autofree char *program = reproduce_program();
    g_autofree char *base = g_filename_display_basename(argv[0]);
    g_autofree char *gpu = g_utf8_make_valid(flags->spec.gpu ?: "none", -1);
    g_autofree char *title = g_strdup_printf("%s[%s]", base, gpu);
    struct sweep sweep = {options, flags, machine, faults,
                          argv,    title, program, {.exit = options->expect_exit}};
    return campaign_run(options, &(struct campaign_source){1, name, make, reproduce,
                                                           .command = command, .data = &sweep});
}

extern const struct command command_sweep;

static int run_sweep(int argc, char **argv)
{
    g_auto(CampaignOptions) options;
    struct machine_options flags;
    int status = CLI_USAGE;

    campaign_options_init(&options, CAMPAIGN_COMMAND | CAMPAIGN_SWEEPS);
    machine_options_init(&flags);
    if (cli_parse(&command_sweep, examples,
                  (const GOptionEntry *[]){flags.entries, options.entries, NULL}, TRUE, &argc,
                  &argv) &&
        campaign_options_resolve(&options))
        status = sweep_command(&options, &flags, (const char *const *)argv + 1);
    machine_options_clear(&flags);
    return status;
}

const struct command command_sweep = {"sweep", "[MACHINE] [OPTION...] -- CMD...",
                                      "Fail each GPU call of a command in turn", run_sweep};
