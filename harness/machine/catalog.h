/* The GPUs and named faults in harness/catalog/, compiled in. */
#pragma once

#include "harness/machine/named_fault.h"
#include "harness/machine/profile.h"

/* The GPU with this name or alias in any letter case, as its file gives it. An error, with the
 * nearest name, if there is none. */
const struct profile *catalog_gpu(const char *name, GError **error);

/* The fault with this name in any letter case. NULL without an error if there is none. */
const struct named_fault *catalog_fault(const char *name, GError **error);

/* Catalog names in a stable order, for the group "all", "nvidia" or "amd"; otherwise NULL. */
GStrv catalog_gpu_names(const char *group);

/* The named faults that need no argument, "none" first. */
GStrv catalog_fault_names(void);

/* The text of a key in the file of a GPU or named fault; NULL if there is none. Free with
 * g_free(). */
char *catalog_value(const char *name, const char *key);
