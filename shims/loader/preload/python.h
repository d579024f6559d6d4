/* What the preload does as Python initialises an extension module. */
#pragma once

#include <dlfcn.h>

/* Calls a function of CPython's stable ABI. */
#define PYTHON(type, name, ...) ((type(*)())dlsym(RTLD_DEFAULT, #name))(__VA_ARGS__)

/* `initialise` is about to run. If it is that of torch._C, under --compute, this sets the package
 * that computes to follow the import of torch. */
void torch_notice(void *initialise);
