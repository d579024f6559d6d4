/* The two results of a compilation, each made as one block. */
#pragma once

#include <devcap/compile.h>

#include <string.h>

static inline bool target_is_ptx(const devcap_target *target)
{
    return strncmp(target->name, "sm_", 3) != 0;
}

/* The caller fills the image, which is at `binary + 1`. NULL without memory. */
devcap_binary *binary_new(const devcap_target *target, size_t size);

devcap_status compile_error_copy(const devcap_compile_error *fields, devcap_compile_error **error);
