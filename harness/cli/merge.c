/* gpufault merge: joins the reports of shards, or of any runs with distinct cases. */
#include "harness/cli/cli.h"
#include "harness/runner/report.h"

extern const struct command command_merge;

static const char examples[] = "  gpufault merge --report out shards/*/\n"
                               "  gpufault merge --report out --fail-under 90 shard-1 shard-2\n";

static int merge_main(int argc, char **argv)
{
    g_autofree char *folder = NULL;
    g_autoptr(GError) error = NULL;
    struct report_options options = {.merges = TRUE};
    const GOptionEntry entries[] = {
        {"report", 0, 0, G_OPTION_ARG_FILENAME, &folder, "Write the joined report here", "DIR"},
        {"fail-under", 0, 0, G_OPTION_ARG_DOUBLE, &options.fail_under,
         "Fail if less of the lines are covered", "PERCENT"},
        {0},
    };

    if (!cli_parse(&command_merge, examples, (const GOptionEntry *[]){entries, NULL}, FALSE, &argc,
                   &argv))
        return CLI_USAGE;
    if (!folder || argc < 2) {
        cli_error("merge needs %s; see 'gpufault merge --help'",
                  folder ? "the report folders to join" : "--report DIR");
        return CLI_USAGE;
    }
    options.folder = folder;

    g_autoptr(Report) report = report_begin(&options, &error);
    enum report_status status = REPORT_ERROR;
    if (report && report_merge(report, (const char *const *)argv + 1, &error))
        status = report_finish(report, FALSE, &error);
    if (error)
        cli_error("%s", error->message);
    return status;
}

const struct command command_merge = {
    .name = "merge",
    .usage = "--report DIR REPORT_DIR...",
    .summary = "Join the reports of shards, or any reports with distinct cases",
    .main = merge_main,
};
