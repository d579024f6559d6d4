/* The [machine] flags that several commands share. */
#pragma once

#include "harness/machine/machine.h"

struct machine_options {
    struct machine_spec spec;
    char **faults; /* NULL or NULL-terminated */
    /* For cli_parse(); they point into this struct. */
    GOptionEntry entries[MACHINE_KEYS + MACHINE_SWITCHES + 2];
};

void machine_options_init(struct machine_options *options);
void machine_options_clear(struct machine_options *options);

/* Resolves the flags. On failure prints the error, with its flag and column, and sets nothing.
 * Free both results with g_free(). */
gboolean machine_options_resolve(const struct machine_spec *spec, const char *const *faults,
                                 struct world_machine **machine_out,
                                 struct world_faults **faults_out);

/* The flags as a shell reads them, each after a space: " --gpu h100 --fault 'cuda*:hang'". */
char *machine_options_format(const struct machine_spec *spec, const char *const *faults);
