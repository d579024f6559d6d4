/* Pauses a command for its cases to be copied from. shims/world/warmth.h has the idea. All of this
 * is safe in a signal handler and after vfork(), and leaves errno alone. */
#pragma once

#include "shims/world/warmth.h"

/* NULL unless this run is on its way to a pause, or is a copy. */
struct warmth *pause_warmth(void);

/* Only the first doubt is kept, unless it is of the process id. `name` may be NULL. */
void pause_doubt(struct warmth *warmth, enum warmth_reason reason, uint32_t event,
                 const char *name);

bool pause_is_main_thread(struct warmth *warmth);

/* Each of these may return in a copy. The first returns the event's number, or 0 if there was none
 * or it was the pause. */
uint32_t pause_event(void);
void pause_before_thread(const void *routine);
void pause_before_machine(void);
