/* Libraries: modules that serve every context. */
#include "shims/libs/shared/every_api/common.h"
#include "shims/model/module.h"

COMMON(NEEDS_DRIVER, LibraryGetKernel, struct symbol **kernel, struct module *library,
       const char *name)
{
    return module_kernel(COMMON_VENDOR, kernel, library, name);
}

COMMON_AS(NEEDS_DRIVER, LibraryLoadData, module_load_library);
COMMON_AS(NEEDS_DRIVER, LibraryLoadFromFile, module_load_library_file);
COMMON_AS(NEEDS_DRIVER, LibraryUnload, module_unload);
COMMON_AS(NEEDS_CONTEXT, LibraryGetGlobal, module_global);
