/* amdgpu-arch, which clang runs for --offload-arch=native: one target for each GPU. */
#include <stdio.h>

#include "shims/tools/rocm.h"

int main(void)
{
    static struct rocm_agents agents;

    if (rocm_find_agents(&agents) != ROCM_READY) {
        fputs("Failed to get device count\n", stderr);
        return 1;
    }
    for (int i = 0; i < agents.count; i++)
        printf("%.*s\n", rocm_target_length(&agents.gpus[i]), agents.gpus[i].gfx);
    return 0;
}
