/* gpufault inject: from inside a run, replaces its faults. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness/cli/cli.h"
#include "harness/machine/machine.h"
#include "harness/session/replace.h"

extern const struct command command_inject;

static void print_counts(const struct world *world)
{
    for (unsigned id = 0; id < FUNCTION_COUNT; id++)
        if (world->functions[id].calls)
            printf("%s %s %" PRIu64 "\n", api_function(id).name, api_function(id).plain_name,
                   (uint64_t)world->functions[id].calls);
}

static int replace_faults(struct world *world, const char *path, const char *const *texts)
{
    g_autoptr(GError) error = NULL;
    struct machine_place place = {0};
    g_autofree struct world_faults *faults = faults_resolve(texts, &world->machine, &place, &error);

    if (!faults || !faults_check(faults, texts, &place, &error)) {
        cli_error("'%.200s', column %u: %s", texts[place.index], place.offset + 1, error->message);
        return CLI_USAGE;
    }
    if (!replace_in_world(world, path, faults, 0, &error)) {
        cli_error("%s", error->message);
        return CLI_USAGE;
    }
    return CLI_OK;
}

static int inject_main(int argc, char **argv)
{
    const char *path = getenv(WORLD_VARIABLE);
    gboolean counts = FALSE;
    const GOptionEntry own[] = {
        {"counts", 0, 0, G_OPTION_ARG_NONE, &counts,
         "Print the name, plain name and count of each function called so far", NULL},
        {0},
    };

    if (!cli_parse(&command_inject,
                   "  gpufault run --gpu h100 -- sh -c './app; gpufault inject gpu-lost; ./app'\n"
                   "  gpufault inject none\n",
                   (const GOptionEntry *const[]){own, NULL}, FALSE, &argc, &argv))
        return CLI_USAGE;
    if (argc < 2 && !counts) {
        cli_error("inject needs a fault, or 'none'; see 'gpufault list faults'");
        return CLI_USAGE;
    }
    struct world *world = path ? world_open(path) : NULL;
    if (!world) {
        cli_error("inject works only inside a run, such as 'gpufault run -- sh'%s%s",
                  path ? ": " : "", path ? g_strerror(errno) : "");
        return CLI_USAGE;
    }
    if (counts)
        print_counts(world);
    argv[argc] = NULL;
    return argc < 2 ? CLI_OK : replace_faults(world, path, (const char *const *)argv + 1);
}

const struct command command_inject = {"inject", "FAULT...",
                                       "From inside a run, replace its faults", inject_main};
