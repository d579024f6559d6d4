/* Which vendor tools a machine has. */
#pragma once

#include <string.h>

#include "shims/world/world.h"

/* The stand-ins in lib/gpufault/tools/. */
#define TOOL_NAMES "nvidia-smi", "rocminfo", "rocm_agent_enumerator", "amdgpu-arch", "nvptx-arch"

static inline bool tool_machine_has(const struct world_machine *machine, enum world_vendor vendor)
{
    for (uint32_t index = 0; index < machine->gpu_count; index++)
        if (machine->devices[index].vendor == vendor)
            return true;
    return false;
}

/* Whether `name`, one of TOOL_NAMES, is on the subject's PATH. nvidia-smi comes with the driver.
 * The others come with a toolkit, so they outlive the driver and report that it is gone. */
static inline bool tool_present(const char *name, const struct world_machine *machine,
                                const struct world_faults *faults)
{
    enum { FIRST_JETSON_WITH_SMI = 12000 }; /* JetPack 6 */

    if (strcmp(name, "nvptx-arch") == 0)
        return tool_machine_has(machine, WORLD_NVIDIA);
    if (strcmp(name, "nvidia-smi") != 0)
        return tool_machine_has(machine, WORLD_AMD);
    if (faults->machine & WORLD_STUB_DRIVER)
        return false;
    bool jetson = machine->gpu_count && (machine->devices[0].flags & WORLD_TEGRA);
    return world_driver(machine, faults) >= (jetson ? FIRST_JETSON_WITH_SMI : 1);
}
