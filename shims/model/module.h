/* Modules, and the kernels and variables in them. A program's compiler registers them, or the
 * program loads them. Functions that return int return an enum status. */
#pragma once

#include "shims/model/context.h"
#include "shims/model/image.h"

struct module {
    struct handle handle;
    const char *bytes;
    size_t size;             /* 0 for a registered one, whose bytes stay the program's */
    struct context *context; /* NULL for one that serves every context */
    struct symbol *symbols;
};

struct symbol {
    struct handle handle;
    struct module *module;
    const char *name;
    const void *host; /* by which the program names a registered one */
    struct symbol *next, *next_by_host;
    bool is_kernel;
    struct kernel_settings *settings; /* by ordinal; NULL until one is set */
    /* A variable's size, and its copies by ordinal. */
    size_t size;
    struct copy *copies;
};

/* Registration looks at nothing, since a large library registers tens of thousands of things. */
CORE_EXPORT struct module *module_register(const void *wrapper);
CORE_EXPORT void module_register_kernel(struct module *module, const void *host, const char *name);
CORE_EXPORT void module_register_variable(struct module *module, const void *host, const char *name,
                                          size_t size);

/* The registered kernel or variable at a host address, or NULL. */
CORE_EXPORT struct symbol *module_registered(const void *host, bool is_kernel);

/* Copies an image. A module belongs to the admitted context, and is checked against its GPU at
 * once. A library belongs to none, and is checked when it is used. */
CORE_EXPORT int module_load(struct module **module, const void *image);
CORE_EXPORT int module_load_file(struct module **module, const char *path);
CORE_EXPORT int module_load_library(struct module **module, const void *image);
CORE_EXPORT int module_load_library_file(struct module **module, const char *path);
CORE_EXPORT int module_unload(struct module *module);

CORE_EXPORT int module_kernel(enum world_vendor vendor, struct symbol **kernel,
                              struct module *module, const char *name);

/* These work in the admitted context. Either output may be NULL. */
CORE_EXPORT int module_global(void **address, size_t *size, struct module *module,
                              const char *name);
CORE_EXPORT int module_variable_address(void **address, struct symbol *variable);

/* The part of a module that a visible device runs. */
CORE_EXPORT int module_image(const struct module *module, enum world_vendor vendor, int ordinal,
                             struct image *image);
