/* Makes a case of a command line. */
#include <string.h>

#include "harness/scenario/builder.h"

static char *copy(struct arena *arena, const char *text)
{
    return text ? arena_copy(arena, text, strlen(text)) : NULL;
}

struct scenario_case *scenario_case_of_command(const char *name, const struct machine_spec *spec,
                                               const struct world_machine *machine,
                                               const char *const *fault_texts,
                                               const struct world_faults *faults,
                                               const struct step *step)
{
    struct owned_case *owner = owned_case_new();
    struct scenario_case *made = &owner->made;
    struct arena *arena = &owner->arena;
    unsigned count = fault_texts ? g_strv_length((char **)fault_texts) : 0;
    const char **texts = arena_new(arena, const char *, count + 1);

    for (unsigned i = 0; i < count; i++)
        texts[i] = copy(arena, fault_texts[i]);
    made->name = copy(arena, name);
    made->folder = arena_take(arena, g_get_current_dir());
    made->spec = *spec;
    made->spec.folder = copy(arena, spec->folder);
    for (unsigned i = 0; i < MACHINE_KEYS; i++)
        MACHINE_VALUE(&made->spec, i) = copy(arena, MACHINE_VALUE(spec, i));
    made->machine = arena_copy(arena, machine, sizeof *machine);
    made->fault_texts = texts;
    made->faults = arena_copy(arena, faults, sizeof *faults);
    made->steps = arena_copy(arena, step, sizeof *step);
    made->step_count = 1;
    return made;
}
