/* What AMD's tools share. They sit on HSA, below HIP and its variables. */
#include "shims/tools/rocm.h"

#include <string.h>

#include "shims/model/visible.h"

enum rocm_state rocm_find_agents(struct rocm_agents *agents)
{
    enum {
        BREAKING =
            WORLD_OLD_DRIVER | WORLD_DRIVER_MISMATCH | WORLD_SYSTEM_NOT_READY | WORLD_UNKNOWN_ERROR
    };
    const struct world *world = core_world();
    struct visible visible;

    agents->count = 0;
    if (world->faults.machine & (WORLD_NO_DRIVER | WORLD_STUB_DRIVER))
        return ROCM_NO_MODULE;
    if (world->faults.machine & WORLD_NO_GPU)
        return ROCM_NO_NODE;
    if (world->faults.machine & BREAKING)
        return ROCM_BROKEN;
    visible_rocr(&world->machine, &visible);
    for (int i = 0; i < visible.count; i++) {
        if (world->faults.gpu[visible.devices[i]] & WORLD_GPU_LOST)
            continue;
        if (!visible_override_gfx(&world->machine, visible.devices[i],
                                  &agents->gpus[agents->count]))
            return ROCM_BROKEN;
        agents->count++;
    }
    return visible.count && !agents->count ? ROCM_BROKEN : ROCM_READY;
}

int rocm_target_length(const struct world_device *gpu)
{
    return (int)strcspn(gpu->gfx, ":");
}
