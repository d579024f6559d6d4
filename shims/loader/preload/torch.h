/* What the preload does in a program that has PyTorch. */
#pragma once

/* `initialise` is about to run. If it is that of torch._C, under --compute, this sets the package
 * that computes to follow the import of torch. */
void torch_notice(void *initialise);

/* Before the first copy of a paused command is made: runs python/short_exit.py. */
void torch_shorten_exit(void);
