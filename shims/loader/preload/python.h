/* What the preload does as Python initialises an extension module. */
#pragma once

#include <dlfcn.h>
#include <stdbool.h>

/* Calls a function of CPython's stable ABI. */
#define PYTHON(type, name, ...) ((type(*)())dlsym(RTLD_DEFAULT, #name))(__VA_ARGS__)

/* Whether `initialise`, which is about to run, is that of torch._C under --compute. If so, the
 * package that computes is set to follow the import of torch. */
bool torch_notice(void *initialise);
