/* gpufault list: the names that --gpu and --fault take. */
#include <stdio.h>
#include <string.h>

#include "harness/cli/cli.h"
#include "harness/input/suggest.h"
#include "harness/machine/catalog.h"
#include "harness/machine/machine.h"

extern const struct command command_list;

static void list_gpus(void)
{
    g_auto(GStrv) names = catalog_gpu_names("all");

    for (char **name = names; *name; name++) {
        const struct world_device *gpu = &catalog_gpu(*name, NULL)->device;
        gboolean amd = gpu->vendor == WORLD_AMD;
        g_autofree char *architecture =
            amd ? g_strndup(gpu->gfx, strcspn(gpu->gfx, ":"))
                : g_strdup_printf("%d.%d", (int)gpu->property[PROP_major],
                                  (int)gpu->property[PROP_minor]);

        printf("%-13s %-7s %-8s %5.1f GiB  %s\n", *name, amd ? "amd" : "nvidia", architecture,
               (double)gpu->property[PROP_totalGlobalMem] / (1 << 30), gpu->name);
    }
}

static void print_fault(const char *name)
{
    g_autofree char *summary = catalog_value(name, "summary");

    printf("%-17s %s\n", name, summary);
}

static void list_faults(void)
{
    g_auto(GStrv) names = catalog_fault_names();

    for (char **name = names; *name; name++)
        print_fault(*name);
    print_fault("missing");
}

static void list_functions(void)
{
    static const char *const libraries[API_COUNT] = {
        [API_CUDART] = "cudart", [API_CUDA] = "cuda", [API_NVML] = "nvml", [API_HIP] = "hip"};

    for (unsigned id = 0; id < FUNCTION_COUNT; id++) {
        struct api_function function = api_function(id);
        struct api_error error;

        printf("%-47s %s", function.name, libraries[function.api]);
        for (const int *code = function.errors; code && *code; code++)
            if (api_error_find(function.api, 0, *code, &error))
                printf(" %s", error.name);
        putchar('\n');
    }
}

static int list_main(int argc, char **argv)
{
    static const char *const kinds[] = {"gpus", "faults", "functions", NULL};
    static void (*const listers[])(void) = {list_gpus, list_faults, list_functions};
    g_autoptr(GError) error = NULL;

    if (!cli_parse(&command_list,
                   "  gpufault list gpus\n"
                   "  gpufault list functions | grep ^cudaMalloc\n",
                   (const GOptionEntry *const[]){NULL}, FALSE, &argc, &argv))
        return CLI_USAGE;
    if (argc != 2) {
        cli_error("list takes one of gpus, faults and functions");
        return CLI_USAGE;
    }
    for (size_t i = 0; kinds[i]; i++) {
        if (strcmp(argv[1], kinds[i]) == 0) {
            listers[i]();
            return CLI_OK;
        }
    }
    suggest_unknown(&error, "list", argv[1], kinds);
    cli_error("%s", error->message);
    return CLI_USAGE;
}

const struct command command_list = {"list", "gpus|faults|functions",
                                     "List the GPUs, named faults or functions, one a line",
                                     list_main};
