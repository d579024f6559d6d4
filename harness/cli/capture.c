/* gpufault capture: a profile from this machine's GPUs. */
#include <stdio.h>

#include "harness/cli/cli.h"
#include "harness/import/import.h"

extern const struct command command_capture;

static int capture_main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;

    if (!cli_parse(&command_capture, "  gpufault capture > mine.yaml\n",
                   (const GOptionEntry *const[]){NULL}, FALSE, &argc, &argv))
        return CLI_USAGE;
    if (argc != 1) {
        cli_error("capture takes no arguments, and writes to standard output");
        return CLI_USAGE;
    }

    g_autoptr(GArray) profiles = import_capture(&error);
    if (!profiles) {
        cli_error("%s", error->message);
        return CLI_USAGE;
    }

    g_autofree char *text = profile_format(profiles);
    fputs(text, stdout);
    return CLI_OK;
}

const struct command command_capture = {
    "capture", "", "Print a profile of this machine's real GPUs", capture_main};
