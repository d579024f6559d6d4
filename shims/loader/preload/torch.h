/* What the preload does as Python initialises PyTorch's native module. */
#pragma once

/* `initialise` is about to run. If it is that of torch._C, under --compute, this sets the package
 * that computes to follow the import of torch. */
void torch_notice(void *initialise);
