/* The part of nvidia-smi's table that lists MIG devices, in the layout of R580. */
#include <stdio.h>

#include "shims/tools/smi/smi.h"

/* clang-format off */
static const char frame[] =
    "+-----------------------------------------------------------------------------------------+";
static const char mig_rule[] =
    "+------------------+----------------------------------+-----------+-----------------------+";
static const char mig_head[] =
    "| GPU  GI  CI  MIG |              Shared Memory-Usage |        Vol|        Shared         |\n"
    "|      ID  ID  Dev |                Shared BAR1-Usage | SM     Unc| CE ENC  DEC  OFA  JPG |\n"
    "|                  |                                  |        ECC|                       |\n"
    "|==================+==================================+===========+=======================|";
/* clang-format on */

static void print_instance(smi_device gpu, smi_device instance)
{
    printf("|%3s%5s   0%4s  |%16sMiB / %5sMiB    |%3s      0 |%3s   0    0    0    0 |\n",
           smi_read("index", gpu).text, smi_read("_gi", instance).text,
           smi_read("index", instance).text, smi_read("memory.used", instance).text,
           smi_read("memory.total", instance).text, smi_read("_sms", instance).text,
           smi_read("_copy_engines", instance).text);
    printf("|%18s|%16sMiB / %5sMiB    |%11s|%23s|\n%s\n", "", smi_read("_bar1.used", instance).text,
           smi_read("_bar1.total", instance).text, "", "", mig_rule);
}

void smi_print_instances(const struct smi_gpus *gpus)
{
    bool begun = false;

    for (unsigned i = 0; i < gpus->count; i++) {
        smi_device instances[SMI_MAX_INSTANCES];
        unsigned count = smi_instances(gpus->handles[i], instances);

        if (count && !begun)
            printf("\n%s\n| %-88s|\n%s\n%s\n", frame, "MIG devices:", mig_rule, mig_head);
        begun |= count > 0;
        for (unsigned j = 0; j < count; j++)
            print_instance(gpus->handles[i], instances[j]);
    }
}
