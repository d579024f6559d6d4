/* The [machine] flags: their help, their errors, and writing them back as a command line. */
#include "harness/cli/machine_options.h"

#include <string.h>

#include "harness/cli/cli.h"

#define SHELL_SAFE G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=:,./@%"

static GOptionEntry entry_for(const struct machine_key *key, GOptionArg kind,
                              struct machine_spec *spec)
{
    return (GOptionEntry){
        key->flag, 0, 0, kind, G_STRUCT_MEMBER_P(spec, key->offset), key->help, key->placeholder};
}

void machine_options_init(struct machine_options *options)
{
    GOptionEntry *entry = options->entries;

    *options = (struct machine_options){0};
    for (unsigned i = 0; i < MACHINE_KEYS; i++)
        *entry++ = entry_for(&machine_keys[i], G_OPTION_ARG_FILENAME, &options->spec);
    for (unsigned i = 0; i < MACHINE_SWITCHES; i++)
        *entry++ = entry_for(&machine_switches[i], G_OPTION_ARG_NONE, &options->spec);
    *entry = (GOptionEntry){"fault",
                            0,
                            0,
                            G_OPTION_ARG_FILENAME_ARRAY,
                            &options->faults,
                            "A named fault or a rule; repeatable",
                            "FAULT"};
}

void machine_options_clear(struct machine_options *options)
{
    for (unsigned i = 0; i < MACHINE_KEYS; i++)
        g_free(MACHINE_VALUE(&options->spec, i));
    g_strfreev(options->faults);
    machine_options_init(options);
}

static void report(const struct machine_spec *spec, const char *const *faults,
                   const struct machine_place *place, const GError *error)
{
    g_autofree char *flag = g_strdelimit(g_strdup(place->key), "_", '-');
    const char *value = strcmp(flag, "fault") == 0 ? faults[place->index]
                        : strcmp(flag, "gpu") == 0 ? spec->gpu
                                                   : NULL;

    if (value)
        cli_error("--%s '%.200s', column %u: %s", flag, value, place->offset + 1, error->message);
    else
        cli_error("--%s: %s", flag, error->message);
}

gboolean machine_options_resolve(const struct machine_spec *spec, const char *const *faults,
                                 struct world_machine **machine_out,
                                 struct world_faults **faults_out)
{
    g_autoptr(GError) error = NULL;
    struct machine_place place;
    g_autofree struct world_machine *machine = machine_resolve(spec, &place, &error);
    g_autofree struct world_faults *resolved =
        machine ? faults_resolve(faults, machine, &place, &error) : NULL;

    if (!resolved || !faults_check(resolved, faults, &place, &error)) {
        report(spec, faults, &place, error);
        return FALSE;
    }
    *machine_out = g_steal_pointer(&machine);
    *faults_out = g_steal_pointer(&resolved);
    return TRUE;
}

static void append_flag(GString *out, const char *flag, const char *value)
{
    if (!value)
        return;

    gboolean safe = *value && !value[strspn(value, SHELL_SAFE)];
    g_autofree char *word = safe ? g_strdup(value) : g_shell_quote(value);
    g_string_append_printf(out, " --%s %s", flag, word);
}

char *machine_options_format(const struct machine_spec *spec, const char *const *faults)
{
    GString *out = g_string_new(NULL);

    for (unsigned i = 0; i < MACHINE_KEYS; i++)
        append_flag(out, machine_keys[i].flag, MACHINE_VALUE(spec, i));
    for (unsigned i = 0; i < MACHINE_SWITCHES; i++)
        if (MACHINE_SWITCH(spec, i))
            g_string_append_printf(out, " --%s", machine_switches[i].flag);
    for (; faults && *faults; faults++)
        append_flag(out, "fault", *faults);
    return g_string_free(out, FALSE);
}
