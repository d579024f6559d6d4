/* Turns what a user wrote about a machine and its faults into the records of the world. */
#pragma once

#include <glib.h>

#include "shims/world/world.h"

/* The machine as flags or scenario keys give it. NULL means not given. */
struct machine_spec {
    char *gpu, *driver, *cudart, *hip, *current_device, *platform, *arch;
    char *folder; /* what a profile's path is relative to; NULL for the working folder */
    gboolean any_image, compute;
};

/* The members of machine_spec that a user gives a value, with "gpu" first; and those that are
 * only on or off. */
enum { MACHINE_KEYS = 7, MACHINE_SWITCHES = 2 };
extern const struct machine_key {
    const char *key, *flag;
    const char *placeholder, *help; /* for --help */
    size_t offset;
} machine_keys[MACHINE_KEYS], machine_switches[MACHINE_SWITCHES];

/* The member of `spec` for the index-th of those keys. */
#define MACHINE_VALUE(spec, index) G_STRUCT_MEMBER(char *, spec, machine_keys[index].offset)
#define MACHINE_SWITCH(spec, index) G_STRUCT_MEMBER(gboolean, spec, machine_switches[index].offset)

/* Where an error lies, for the caller to turn into FILE:LINE:COLUMN or a flag's name. */
struct machine_place {
    const char *key; /* one of machine_keys, or "fault" */
    unsigned index;  /* which of the faults */
    unsigned offset; /* bytes into the value */
};

/* Free the result with g_free(). `place` may be NULL. */
struct world_machine *machine_resolve(const struct machine_spec *spec, struct machine_place *place,
                                      GError **error);

/* Parses named faults and rules; `texts` is NULL or NULL-terminated. Free with g_free(). */
struct world_faults *faults_resolve(const char *const *texts, const struct world_machine *machine,
                                    struct machine_place *place, GError **error);

/* Refuses what a command line may not have, though a stored scenario may: a value= that no result
 * of its rule can hold. `faults` are those of `texts`. */
gboolean faults_check(const struct world_faults *faults, const char *const *texts,
                      struct machine_place *place, GError **error);

/* The ids of the functions that a rule's FUNCTION or a key of `calls` covers, as unsigned. An
 * error, with the nearest name, if there are none. */
GArray *functions_match(const char *pattern, GError **error);
