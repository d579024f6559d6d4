/* Words the stacks that shims/world/stack.h records. A relative module of one is in `folder`. Free
 * each text with g_free(). */
#pragma once

#include "harness/judge/symbols.h"

/* Lines like "pick_kernel (app.c:12)", innermost first. Under Python, "..." stands for frames of
 * installed code. `culprit` gets the innermost line outside the system's libraries and headers, the
 * interpreter and the fakes; or else the user's own Python frame; or NULL. */
char *symbols_describe(struct symbols *symbols, const char *stack, const char *folder,
                       char **culprit);

/* Likewise, but `origin` passes over installed packages if the user has a frame of their own. */
char *stack_describe_call(struct symbols *symbols, const char *stack, const char *folder,
                          char **origin);
