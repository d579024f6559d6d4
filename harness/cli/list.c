/* gpufault list: the names that --gpu and --fault take. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cli/cli.h"
#include "harness/input/suggest.h"
#include "harness/machine/catalog.h"
#include "harness/machine/machine.h"
#include "harness/machine/products.h"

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

static void list_edge(void)
{
    g_auto(GStrv) names = catalog_gpu_names("edge");

    for (char **name = names; *name; name++) {
        g_autofree char *summary = catalog_value(*name, "summary");

        printf("%-21s made up  %s\n", *name, summary);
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

static int compare_names(const void *name, const void *entry)
{
    return strcmp(name, *(const char *const *)entry);
}

static gboolean is_modelled(const struct api_function *function)
{
    static const char *const served[] = {
#include "tables/handlers.inc"
    };

    return api_names_errors(function) ||
           bsearch(function->name, served, G_N_ELEMENTS(served), sizeof *served, compare_names);
}

static void list_functions(void)
{
    for (unsigned id = 0; id < FUNCTION_COUNT; id++) {
        struct api_function function = api_function(id);
        struct api_error error;

        /* Its parameters changed with the soname. */
        if (id && strcmp(function.name, api_function(id - 1).name) == 0)
            continue;
        printf("%-47s %s", function.name, library_of(function.api)->name);
        for (const int *code = function.errors; code && *code; code++)
            if (api_error_find(function.api, 0, *code, &error))
                printf(" %s", error.name);
        puts(is_modelled(&function) ? " (modelled)" : " (not-modelled)");
    }
}

static void list_libraries(void)
{
    static const char *const presences[] = {
        [PRESENCE_RUNTIME] = "always",
        [PRESENCE_DRIVER] = "with-driver",
        [PRESENCE_WITH_GPU] = "with-gpu",
        [PRESENCE_UNLESS_INSTALLED] = "unless-installed",
        [PRESENCE_INSTALLED] = "if-installed",
        [PRESENCE_INSTALLED_WITH_DRIVER] = "if-installed-with-driver",
    };
    const struct fake *fake;

    for (unsigned i = 0; (fake = library_fake(i)); i++) {
        const struct library *library = library_of(fake->api);

        printf("%-23s %-11s %-7s %s\n", fake->soname, library->name,
               library->vendor == WORLD_AMD ? "amd" : "nvidia", presences[library->presence]);
    }
}

static int list_main(int argc, char **argv)
{
    static const char *const kinds[] = {"gpus",      "edge",      "products", "faults",
                                        "functions", "libraries", NULL};
    static void (*const listers[])(void) = {list_gpus,   list_edge,      products_print,
                                            list_faults, list_functions, list_libraries};
    g_autoptr(GError) error = NULL;

    if (!cli_parse(&command_list,
                   "  gpufault list gpus\n"
                   "  gpufault list functions | grep ^cudaMalloc\n",
                   (const GOptionEntry *const[]){NULL}, FALSE, &argc, &argv))
        return CLI_USAGE;
    if (argc != 2) {
        cli_error("list takes one of gpus, edge, products, faults, functions and libraries");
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

const struct command command_list = {
    "list", "gpus|edge|products|faults|functions|libraries",
    "List the GPUs, edge machines, products, named faults, functions or libraries", list_main};
