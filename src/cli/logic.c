/* devcap logic update and devcap logic select. */
#include "cli/cli.h"

#include <devcap/logic.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

struct console {
    int64_t print_level;
    bool progress_line;
    size_t counts[DEVCAP_LOGIC_FAILED + 1];
};

static void report(const devcap_logic_progress *progress, void *data)
{
    struct console *console = data;
    console->counts[progress->outcome]++;
    if (console->progress_line)
        fputs("\r\033[K", stderr);
    if (*progress->message)
        fprintf(stderr, "devcap: %s: %s%s\n",
                progress->outcome == DEVCAP_LOGIC_FAILED ? "error" : "warning", progress->message,
                progress->outcome == DEVCAP_LOGIC_UPDATED ? "" : "; left alone");
    if (console->print_level > 1 && progress->outcome == DEVCAP_LOGIC_UPDATED)
        printf("updated %s\n", progress->path);
    if (console->progress_line && progress->done < progress->total)
        fprintf(stderr, "%zu of %zu files", progress->done, progress->total);
}

/* Tensile has many more, which steer its assembler. Values are never evaluated. */
static void apply_parameter(char *item, devcap_logic_job *job, struct console *console)
{
    const char *equals = strchr(item, '=');
    if (!equals || equals == item || strchr(equals + 1, '='))
        exit(cli_usage_error("a global parameter is KEY=VALUE with one `=`, not `%s`", item));
    const char *key = strsep(&item, "=");
    if (strcmp(key, "CpuThreads") == 0) {
        int64_t threads = cli_integer(key, item, -1, 4096);
        job->threads = threads < 0 ? 0 : threads == 0 ? 1 : (unsigned)threads;
    } else if (strcmp(key, "PrintLevel") == 0) {
        console->print_level = cli_integer(key, item, 0, 9);
    } else if (strcmp(key, "ShowProgressBar") == 0) {
        console->progress_line = strcasecmp(item, "false") != 0 && strcmp(item, "0") != 0;
    } else {
        fprintf(stderr, "devcap: warning: the global parameter %s=%s has no effect here\n", key,
                item);
    }
}

static int run_update(int argc, char **argv)
{
    static const struct option options[] = {
        {"logic_path", required_argument, NULL, 'l'},
        {"output_path", required_argument, NULL, 'o'},
        {"global-parameters", required_argument, NULL, 'g'},
        {"verbose", no_argument, NULL, 'v'},
        {"debug", no_argument, NULL, 'v'},
        /* Tensile's scripts pass these, which only its assembler needs. */
        {"device", required_argument, NULL, '-'},
        {"cxx-compiler", required_argument, NULL, '-'},
        {"code-object-version", required_argument, NULL, '-'},
        {0}};
    struct console console = {.print_level = 1, .progress_line = isatty(STDERR_FILENO)};
    devcap_logic_job job = {.report = report, .data = &console};
    AUTO_FREE char **parameters = cli_array(argc, sizeof *parameters);
    size_t parameter_count = 0;
    for (int option; (option = cli_next_option(&argc, argv, options)) != -1;) {
        if (option == 'l')
            job.logic_path = optarg;
        else if (option == 'o')
            job.output_path = optarg;
        else if (option == 'v')
            console.print_level = 2;
        for (char *item = optarg; option == 'g' && item; item = cli_next_value(argc, argv))
            parameters[parameter_count++] = item;
    }
    if (!job.logic_path || argc > 1)
        return cli_usage_error("name the folder with --logic_path");
    for (size_t i = 0; i < parameter_count; i++)
        apply_parameter(parameters[i], &job, &console);

    devcap_status status = devcap_logic_update(&job);
    const size_t *counts = console.counts;
    if (status != DEVCAP_OK && !counts[DEVCAP_LOGIC_FAILED])
        return cli_failure(status);
    if (console.print_level > 0)
        printf("%zu updated, %zu skipped, %zu failed\n", counts[DEVCAP_LOGIC_UPDATED],
               counts[DEVCAP_LOGIC_SKIPPED], counts[DEVCAP_LOGIC_FAILED]);
    return status == DEVCAP_OK ? CLI_OK : CLI_DECLINED;
}

static int run_select(int argc, char **argv)
{
    static const struct option options[] = {{"problem", required_argument, NULL, 'p'}, {0}};
    static const char *const names[] = {"M", "N", "BATCH", "K"};
    devcap_logic_query query = {0};
    while (cli_next_option(&argc, argv, options) != -1)
        query.problem = optarg;
    if (argc != 6)
        return cli_usage_error("give a folder and four sizes");
    query.logic_path = argv[1];
    for (size_t i = 0; i < 4; i++)
        query.sizes[i] = cli_integer(names[i], argv[i + 2], 1, INT64_MAX);

    AUTO_FREE devcap_solution *solution = NULL;
    query.device = devcap_current_device();
    if (query.device < 0 || devcap_logic_select(&query, &solution) != DEVCAP_OK)
        return cli_failure(DEVCAP_UNAVAILABLE);
    const int64_t *sizes = solution->sizes;
    printf("file: %s\nsolution: %zu\nname: %s\n", solution->path, solution->index, solution->name);
    if (sizes[0] || sizes[1] || sizes[2] || sizes[3])
        printf("match: %s, %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 "\n",
               solution->exact ? "exact" : "nearest", sizes[0], sizes[1], sizes[2], sizes[3]);
    else
        puts("match: any size");
    return CLI_OK;
}

const struct command command_logic_update = {
    "logic update",
    "--logic_path DIR [--output_path DIR] [--global-parameters K=V...]",
    "Bring Tensile logic files to the current format.",
    "  --logic_path DIR            searched recursively for .yaml files\n"
    "  --output_path DIR           write there, and leave the originals as they are\n"
    "  --global-parameters K=V...  CpuThreads, PrintLevel and ShowProgressBar have an effect\n"
    "  --verbose                   name each file\n\n"
    "Kernel parameters are not derived again.\n",
    run_update,
};

const struct command command_logic_select = {
    "logic select",
    "DIR M N BATCH K [--problem TEXT]",
    "Pick the tuned solution for the current AMD GPU and a size.",
    "  --problem TEXT   only files whose names contain it, such as Alik_Bljk_HHS\n",
    run_select,
};
