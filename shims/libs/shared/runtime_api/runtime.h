/* What the files of both runtimes share. */
#pragma once

#include "shims/libs/shared/names.h"
#include "shims/model/work.h"

/* Finds the kernel that a host function, or a kernel's own handle, stands for. */
int runtime_kernel(struct symbol **kernel, const void *function);

/* Launches a host function's kernel, or a kernel by its own handle. */
int runtime_launch(const void *function, const struct launch *launch);

/* Each front supplies this: the error that it gives for a kernel with no code for the GPU. */
int runtime_no_image_error(void);
