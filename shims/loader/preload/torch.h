/* What the preload does in a program that has PyTorch. */
#pragma once

#include "shims/loader/preload/preload.h"

/* `initialise` is about to run. If it is that of torch._C, under --compute, this sets the package
 * that computes to follow the import of torch. */
void torch_notice(void *initialise);

/* Runs python/short_exit.py, before the first copy of a paused command is made. The pytest plugin
 * calls it before its first fork. */
EXPORT void gpufault_shorten_exit(void);
