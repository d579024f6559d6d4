/* Private folders that do not outlive this process. */
#pragma once

#include <glib.h>

/* Makes a folder that only this user can enter, at a path that the dynamic loader's variables can
 * hold. It is removed by scratch_free(), by exit(), and by fatal signals. */
const char *scratch_new(GError **error);
void scratch_free(const char *folder);
