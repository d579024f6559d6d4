/* Tells which vendor library a name or a file is, and whether the machine has it. The audit module
 * acts on these answers, and `gpufault doctor` prints them. */
#pragma once

#include "shims/world/elf.h"
#include "shims/world/world.h"

struct library {
    char soname[24];
    char file[32]; /* of the fake, within the install folder */
    enum api api;
};

/* By its exact soname, or for the driver's two also by their name without a version. */
const struct library *identify_name(const char *name);

/* For libcudart.so and libamdhip64.so, the version to take when no file says which. */
const struct library *identify_unversioned(const char *name, const struct world_machine *machine);

/* By what survives renaming. */
const struct library *identify_file(const struct elf *elf);

bool identify_present(const struct library *library, const struct world_machine *machine,
                      const struct world_faults *faults);

/* Whether missing:library names it. */
bool identify_missing(const char *name, const struct world_faults *faults);

/* Whether a file name is that of one of NVIDIA's libraries that carry a stripped runtime. */
bool identify_nvidia_library(const char *name);

/* Whether a file may have NVIDIA's runtime linked in, going by what it imports. Quick. */
bool identify_may_hold_runtime(const struct elf *elf);

/* The major version of the static runtime whose functions .symtab still names, or 0. */
int identify_static_runtime(const struct elf *elf);

/* The id of the runtime function that a symbol defines, or -1. */
int identify_runtime_function(const char *name, const Elf64_Sym *symbol);
