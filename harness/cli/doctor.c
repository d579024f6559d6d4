/* gpufault doctor: will a program's GPU calls be intercepted, and if not why. */
#include <stdio.h>
#include <string.h>

#include "harness/cli/cli.h"
#include "harness/session/diagnosis.h"

extern const struct command command_doctor;

static int doctor_main(int argc, char **argv)
{
    g_autoptr(GString) text = g_string_new(NULL);
    struct diagnosis diagnosis = {text, FALSE};
    g_autofree char *path = NULL;

    if (!cli_parse(&command_doctor,
                   "  gpufault doctor\n"
                   "  gpufault doctor ./app\n"
                   "  gpufault doctor build/libkernels.so\n",
                   (const GOptionEntry *const[]){NULL}, FALSE, &argc, &argv))
        return CLI_USAGE;
    if (argc > 2) {
        cli_error("doctor takes one program, without its arguments");
        return CLI_USAGE;
    }
    if (argc == 2) {
        path = strchr(argv[1], '/') ? NULL : g_find_program_in_path(argv[1]);
        path = path ?: g_strdup(argv[1]);
        if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
            cli_error("cannot find the program '%s'", argv[1]);
            return CLI_USAGE;
        }
    }
    diagnose_install(&diagnosis);
    if (path)
        diagnose_program(&diagnosis, path);
    fputs(text->str, stdout);
    return diagnosis.escapes ? CLI_FINDINGS : CLI_OK;
}

const struct command command_doctor = {
    "doctor", "[PROGRAM]", "Say whether a program's GPU calls will be intercepted", doctor_main};
