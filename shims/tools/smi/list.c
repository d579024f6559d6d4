/* nvidia-smi -L and nvidia-smi topo -m. */
#include <stdio.h>
#include <string.h>

#include "shims/tools/smi/smi.h"

void smi_print_list(const struct smi_gpus *gpus)
{
    for (unsigned i = 0; i < gpus->count; i++) {
        smi_device gpu = gpus->handles[i], instances[SMI_MAX_INSTANCES];
        unsigned count = smi_instances(gpu, instances);

        printf("GPU %s: %s (UUID: %s)\n", smi_read("index", gpu).text, smi_read("name", gpu).text,
               smi_read("uuid", gpu).text);
        for (unsigned j = 0; j < count; j++) {
            struct smi_reading name = smi_read("name", instances[j]);
            const char *space = strrchr(name.text, ' ');

            printf("  MIG %-11s Device %2u: (UUID: %s)\n", space ? space + 1 : name.text, j,
                   smi_read("uuid", instances[j]).text);
        }
    }
}

static unsigned count_links(smi_device one, smi_device other)
{
    enum { NVLINK = 2, MOST_LINKS = 36 };
    unsigned status = 0, active = 0, links = 0;

    if (smi_call("nvmlDeviceGetP2PStatus", one, other, NVLINK, (uintptr_t)&status) || status)
        return 0;
    while (links < MOST_LINKS &&
           !smi_call("nvmlDeviceGetNvLinkState", one, links, (uintptr_t)&active, 0) && active)
        links++;
    return links;
}

void smi_print_topology(const struct smi_gpus *gpus)
{
    for (unsigned i = 0; i < gpus->count; i++)
        printf("\tGPU%u", i);
    puts("\tCPU Affinity\tNUMA Affinity\tGPU NUMA ID");
    for (unsigned i = 0; i < gpus->count; i++) {
        printf("GPU%u", i);
        for (unsigned j = 0; j < gpus->count; j++) {
            unsigned links = i == j ? 0 : count_links(gpus->handles[i], gpus->handles[j]);

            printf(i == j ? "\t X " : links ? "\tNV%u" : "\tNODE", links);
        }
        puts("\tN/A\t0\t\tN/A");
    }
    puts("\nLegend:\n\n"
         "  X    = Self\n"
         "  NODE = Over PCIe, within one NUMA node\n"
         "  NV#  = Over # NVLinks");
}
