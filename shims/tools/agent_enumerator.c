/* rocm_agent_enumerator, which hipcc and CMake run: gfx000 for the CPU, then each GPU's target. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shims/tools/rocm.h"

int main(int argc, char **argv)
{
    static struct rocm_agents agents;
    bool features = argc == 2 && strcmp(argv[1], "-name") == 0;

    /* The real script asks rocminfo for -name, and otherwise the kernel, which hides nothing. */
    if (!features) {
        unsetenv("ROCR_VISIBLE_DEVICES");
        puts("gfx000");
    }
    if (rocm_find_agents(&agents) != ROCM_READY)
        return 0;
    for (const struct world_device *gpu = agents.gpus; gpu < agents.gpus + agents.count; gpu++)
        printf("%.*s\n", features ? (int)strlen(gpu->gfx) : rocm_target_length(gpu), gpu->gfx);
    return 0;
}
