/* Writes the shell commands that show one case again. */
#pragma once

#include "harness/cli/campaign.h"

/* Words as a shell reads them. Free this and the rest with g_free(). */
char *reproduce_join(const char *const *words);

/* "gpufault" if PATH leads to this program, and otherwise the name that it was started by. */
char *reproduce_program(void);

/* `program` is reproduce_program()'s. */
char *reproduce_scenario(const char *program, const struct campaign_options *options,
                         const struct trial *trial);
char *reproduce_command(const char *program, const struct campaign_options *options,
                        const struct trial *trial);

/* The `gpufault explain` for a machine, given as flags, on which a command failed. `versus` and the
 * regexes of --ignore may be NULL. */
char *reproduce_explain(const char *program, const struct campaign_options *options,
                        const char *machine, const char *versus, char *const *ignore,
                        const char *const *argv);
