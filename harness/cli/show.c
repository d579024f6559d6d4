/* gpufault show: a GPU's complete profile. */
#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/machine/profile.h"

extern const struct command command_show;

static int show_main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    unsigned offset;

    if (!cli_parse(&command_show,
                   "  gpufault show thor\n"
                   "  gpufault show h100:memory=2GiB > small.yaml\n",
                   (const GOptionEntry *const[]){NULL}, FALSE, &argc, &argv))
        return CLI_USAGE;
    if (argc != 2) {
        cli_error("show takes one GPU; see 'gpufault list gpus'");
        return CLI_USAGE;
    }

    g_autoptr(GArray) profiles = profiles_resolve(argv[1], NULL, &offset, &error);
    if (!profiles) {
        /* A profile's errors give their own place. */
        if (g_str_has_prefix(error->message, argv[1]))
            cli_error("%s", error->message);
        else
            cli_error("'%.200s', column %u: %s", argv[1], offset + 1, error->message);
        return CLI_USAGE;
    }

    g_autofree char *text = profile_format(profiles);
    fputs(text, stdout);
    return CLI_OK;
}

const struct command command_show = {"show", "GPU", "Print a GPU's resolved profile as YAML",
                                     show_main};
