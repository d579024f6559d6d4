/* Multi-Instance GPU: which instances a GPU offers, and what CUDA sees of each. */
#pragma once

#include "harness/machine/profile.h"

/* Whether the profile's instances exist on its GPU and fit together. */
gboolean mig_check(const struct profile *profile, GError **error);

/* Turns a copy of a GPU into its instance `name`, which mig_check() has accepted. */
void mig_shrink(struct world_device *device, const char *name);
