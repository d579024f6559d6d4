/* Records where a process gets a fatal signal. */
#pragma once

#include "shims/world/joined.h"

/* Fills the world's crash_stack on a fatal signal from now on, if the harness asked for stacks. The
 * first GPU call does this too; a warm worker does it once for all its cases. */
CORE_EXPORT void crash_catch(void);
