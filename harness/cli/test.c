/* gpufault test: runs scenario files. */
#include "harness/cli/cli.h"
#include "harness/cli/reproduce.h"

static const char examples[] =
    "  gpufault test scenarios/\n"
    "  gpufault test --filter 'thor.*no-gpu' scenarios/capability\n"
    "  gpufault test --python .venv/bin/python --no-skip scenarios/frameworks\n"
    "  gpufault test --report out --coverage build --fail-under 90 scenarios/\n"
    "  gpufault test --baseline known scenarios/      (known is an earlier --report)\n"
    "  gpufault test --shard 2/4 --report out-2 scenarios/\n";

struct test {
    const struct campaign_options *options;
    struct suite *suite;
    const char *program;
};

static const char *name(void *data, unsigned index)
{
    return suite_case_name(((struct test *)data)->suite, index);
}

static struct scenario_case *make(void *data, unsigned index, GError **error)
{
    return suite_case(((struct test *)data)->suite, index, error);
}

static char *reproduce(void *data, const struct trial *trial)
{
    const struct test *test = data;

    return reproduce_scenario(test->program, test->options, trial);
}

extern const struct command command_test;

static int run_scenarios(int argc, char **argv)
{
    g_auto(CampaignOptions) options;
    g_autoptr(Suite) suite = suite_new();
    g_autoptr(GError) error = NULL;

    campaign_options_init(&options, CAMPAIGN_SCENARIOS | CAMPAIGN_SWEEPS);
    if (!cli_parse(&command_test, examples, (const GOptionEntry *[]){options.entries, NULL}, FALSE,
                   &argc, &argv) ||
        !campaign_options_resolve(&options))
        return CLI_USAGE;
    if (argc < 2) {
        cli_error("name a scenario file or a folder of them; see 'gpufault test --help'");
        return CLI_USAGE;
    }
    for (int i = 1; i < argc; i++) {
        if (!suite_add_path(suite, argv[i], &error)) {
            cli_error("%s", error->message);
            return CLI_USAGE;
        }
    }
    for (const char *const *warning = suite_warnings(suite); *warning; warning++)
        cli_warning("%s", *warning);
    for (const char *const *warning = suite_case_warnings(suite); options.list && *warning;
         warning++)
        cli_warning("%s", *warning);

    g_autofree char *program = reproduce_program();
    struct test test = {&options, suite, program};
    return campaign_run(&options, &(struct campaign_source){suite_count(suite), name, make,
                                                            reproduce, .data = &test});
}

const struct command command_test = {"test", "[OPTION...] PATH...",
                                     "Run scenario files, and the folders that hold them",
                                     run_scenarios};
