/* Libraries: modules that serve every context. */
#include "shims/libs/shared/names.h"
#include "shims/model/module.h"

FAKE(NEEDS_DRIVER, EVERY(cudaLibraryGetKernel, cuLibraryGetKernel, hipLibraryGetKernel),
     struct symbol **kernel, struct module *library, const char *name)
{
    return module_kernel(FRONT_VENDOR, kernel, library, name);
}

FAKE(NEEDS_DRIVER, EVERY(cudaLibraryLoadData, cuLibraryLoadData, hipLibraryLoadData),
     struct module **library, const void *image, UNUSED void *jit_options, UNUSED void *jit_values,
     UNUSED unsigned jit_count, UNUSED void *options, UNUSED void *values, UNUSED unsigned count)
{
    return module_load_library(library, image);
}

FAKE(NEEDS_DRIVER, EVERY(cudaLibraryLoadFromFile, cuLibraryLoadFromFile, hipLibraryLoadFromFile),
     struct module **library, const char *path, UNUSED void *jit_options, UNUSED void *jit_values,
     UNUSED unsigned jit_count, UNUSED void *options, UNUSED void *values, UNUSED unsigned count)
{
    return module_load_library_file(library, path);
}

FAKE(NEEDS_DRIVER, EVERY(cudaLibraryUnload, cuLibraryUnload, hipLibraryUnload),
     struct module *library)
{
    return module_unload(library);
}

#ifndef FRONT_HIP
FAKE(NEEDS_CONTEXT, CUDA_ONLY(cudaLibraryGetGlobal, cuLibraryGetGlobal), void **address,
     size_t *size, struct module *library, const char *name)
{
    return module_global(address, size, library, name);
}
#endif
