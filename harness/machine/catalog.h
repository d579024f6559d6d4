/* The GPUs, edge machines and named faults in harness/catalog/, compiled in. */
#pragma once

#include "harness/machine/named_fault.h"
#include "harness/machine/profile.h"

/* The GPU with this name or alias in any letter case, as its file gives it. An error, with the
 * nearest name, if there is none. */
const struct profile *catalog_gpu(const char *name, GError **error);

/* The fault with this name in any letter case. NULL without an error if there is none. */
const struct named_fault *catalog_fault(const char *name, GError **error);

/* The catalog's spelling of an edge machine's name; NULL if it is none. Such a machine is made up:
 * its file has a `summary`, and as `gpu` what --gpu would take. */
const char *catalog_edge(const char *name);

/* Names in a stable order, for the group "all", "nvidia" or "amd", which catalog_gpu() takes, or
 * for "edge", which is in none of those; otherwise NULL. */
GStrv catalog_gpu_names(const char *group);

/* The named faults that need no argument, "none" first. */
GStrv catalog_fault_names(void);

/* The text of a key in the file of a GPU, edge machine or named fault; NULL if there is none. Free
 * with g_free(). */
char *catalog_value(const char *name, const char *key);
