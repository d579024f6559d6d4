/* Looks in /proc for what a copy of a paused command would lack, or share with the other copies. */
#pragma once

#include <glib.h>

#include "shims/world/warmth.h"

/* Returns NULL after filling in the offsets, or what the command does, as in "starts a thread", for
 * g_free(). `*event` is then where to pause instead, or 0. */
char *inspect_paused(struct warmth *warmth, guint32 *event);

/* The same for the doubt that the command's own processes have raised, if any. */
char *inspect_doubt(const struct warmth *warmth, gboolean is_held, guint32 *event);
