/* The one service that the preload does for the audit module, which cannot call dlopen. */
#pragma once

/* Returns a function of the fake runtime of this major version, or NULL. A positive `version` is
 * the release of the static runtime that it stands in for. */
typedef void *resolve_function(const char *name, int major, int version);
