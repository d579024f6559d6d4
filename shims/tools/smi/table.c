/* nvidia-smi's default table, in the layout of R570. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "shims/tools/smi/smi.h"

enum { NAME_WIDTH = 27, CELL = 32 };

/* clang-format off */
static const char frame[] =
    "+-----------------------------------------------------------------------------------------+";
static const char gpu_rule[] =
    "+-----------------------------------------+------------------------+----------------------+";
static const char gpu_head[] =
    "|-----------------------------------------+------------------------+----------------------+\n"
    "| GPU  Name                 Persistence-M | Bus-Id          Disp.A | Volatile Uncorr. ECC |\n"
    "| Fan  Temp   Perf          Pwr:Usage/Cap |           Memory-Usage | GPU-Util  Compute M. |\n"
    "|                                         |                        |               MIG M. |\n"
    "|=========================================+========================+======================|";
static const char mig_rule[] =
    "+------------------+----------------------------------+-----------+-----------------------+";
static const char mig_head[] =
    "| GPU  GI  CI  MIG |              Shared Memory-Usage |        Vol|        Shared         |\n"
    "|      ID  ID  Dev |                Shared BAR1-Usage | SM     Unc| CE ENC  DEC  OFA  JPG |\n"
    "|                  |                                  |        ECC|                       |\n"
    "|==================+==================================+===========+=======================|";
static const char processes[] =
    "| Processes:                                                                              |\n"
    "|  GPU   GI   CI              PID   Type   Process name                        GPU Memory |\n"
    "|        ID   ID                                                               Usage      |\n"
    "|=========================================================================================|\n"
    "|  No running processes found                                                             |";
/* clang-format on */

struct cell {
    char text[CELL];
};

/* The whole part of a reading and its unit. Some columns set `absent` one place to the left. */
static struct cell cell(const char *field, smi_device gpu, const char *unit, const char *absent)
{
    struct smi_reading reading = smi_read(field, gpu);
    struct cell result;

    if (reading.status)
        snprintf(result.text, CELL, "%s", reading.status == NVML_NOT_SUPPORTED ? absent : "ERR!");
    else
        snprintf(result.text, CELL, "%.*s%s", (int)strcspn(reading.text, *unit ? "." : ""),
                 reading.text, unit);
    return result;
}

static const char *on_or_off(const char *field, smi_device gpu, const char *on, const char *absent)
{
    struct smi_reading reading = smi_read(field, gpu);

    return reading.status ? absent : strcmp(reading.text, "Enabled") == 0 ? on : "Off";
}

static struct cell memory_cell(smi_device device)
{
    struct smi_reading used = smi_read("memory.used", device);
    struct cell result;

    if (used.status == NVML_NOT_SUPPORTED)
        snprintf(result.text, CELL, "%-22s", "Not Supported");
    else if (used.status)
        snprintf(result.text, CELL, used.status == NVML_NO_PERMISSION ? "N/A  " : "ERR!");
    else
        snprintf(result.text, CELL, "%.10sMiB / %6.10sMiB", used.text,
                 smi_read("memory.total", device).text);
    return result;
}

static void print_gpu(smi_device gpu)
{
    struct smi_reading name = smi_read("name", gpu), mig = smi_read("mig.mode.current", gpu);
    struct cell mode = cell("compute_mode", gpu, "", "N/A");
    struct cell ecc = cell("ecc.errors.uncorrected.volatile.total", gpu, "", "N/A");

    if (strlen(name.text) > NAME_WIDTH)
        memcpy(name.text + NAME_WIDTH - 3, "...", sizeof "...");
    if (strcmp(mig.text, "Enabled") == 0 && strcmp(ecc.text, "0") == 0)
        ecc = (struct cell){"On"};
    if (strcmp(smi_read("ecc.mode.current", gpu).text, "Disabled") == 0)
        ecc = (struct cell){"Off"};
    printf("|%4s  %-*s   %4s |   %-16s %3s | %20s |\n", smi_read("index", gpu).text, NAME_WIDTH,
           name.text, on_or_off("persistence_mode", gpu, "On ", "N/A "),
           smi_read("pci.bus_id", gpu).text, on_or_off("display_active", gpu, "On", "N/A"),
           ecc.text);
    printf("|%4s  %4s  %4s%16s / %5s | %22s | %7s %12s |\n",
           cell("fan.speed", gpu, "%", "N/A").text, cell("temperature.gpu", gpu, "C", "N/A").text,
           cell("pstate", gpu, "", "N/A ").text, cell("power.draw", gpu, "W", "N/A ").text,
           cell("power.limit", gpu, "W", "N/A ").text, memory_cell(gpu).text,
           cell("utilization.gpu", gpu, "%", "N/A").text,
           strcmp(mode.text, "Exclusive_Process") == 0 ? "E. Process" : mode.text);
    printf("|%41s|%24s| %20s |\n%s\n", "", "", mig.text, gpu_rule);
}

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

static void print_instances(const struct smi_gpus *gpus)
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

void smi_print_table(const struct smi_gpus *gpus)
{
    struct smi_reading driver = smi_read("driver_version", 0);
    time_t now = time(NULL);

    printf("%-31.24s\n%s\n", ctime(&now), frame);
    printf("| NVIDIA-SMI %-23sDriver Version: %-15sCUDA Version: %-9s|\n%s\n", driver.text,
           driver.text, smi_read("_cuda", 0).text, gpu_head);
    for (unsigned i = 0; i < gpus->count; i++)
        print_gpu(gpus->handles[i]);
    print_instances(gpus);
    printf("%89s\n%s\n%s\n%s\n", "", frame, processes, frame);
}
