/* The GPUs and named faults in harness/catalog/, compiled in. */
#pragma once

#include "harness/machine/profile.h"

/* The GPU with this name or alias in any letter case, as its file gives it. An error, with the
 * nearest name, if there is none. */
const struct profile *catalog_gpu(const char *name, GError **error);

/* The text of a key in the file of a GPU or named fault; NULL if there is none. Free with
 * g_free(). */
char *catalog_value(const char *name, const char *key);
