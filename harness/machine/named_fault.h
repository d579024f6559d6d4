/* Named faults: each is a file in harness/catalog/faults/ that sets states of the machine.
 * docs/architecture.md has its keys. */
#pragma once

#include "harness/input/yaml.h"
#include "shims/world/world.h"

struct named_fault {
    const char *name;
    int order; /* in lists */
    int rank;  /* where two faults set one state, the lower wins */
    struct world_states states;
    gboolean is_per_gpu;
    struct world_health health;
};

gboolean named_fault_read(const struct yaml_node *map, const char *name, struct named_fault *fault,
                          GError **error);

/* Sets its states over those that are there. `gpus` has a bit for each GPU that it hits. */
void named_fault_apply(const struct named_fault *fault, guint64 gpus, struct world_faults *faults);
