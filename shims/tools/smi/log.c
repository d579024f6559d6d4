/* nvidia-smi -q, in the layout of R550, less the groups that NVML's fake does not model. */
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "shims/tools/smi/smi.h"

enum { LABEL_WIDTH = 41 };

/* A row without a field is a heading. `section` is what -d calls a top-level row's group. */
static const struct row {
    int depth;
    const char *label, *field, *suffix, *section;
} rows[] = {
#define ROW(level, ...)                                                                            \
    {                                                                                              \
        .depth = level, .label = __VA_ARGS__                                                       \
    }
    ROW(1, "Product Name", "name"),
    ROW(1, "Product Brand", "_brand"),
    ROW(1, "Product Architecture", "_architecture"),
    ROW(1, "Display Mode", "display_mode"),
    ROW(1, "Display Active", "display_active"),
    ROW(1, "Persistence Mode", "persistence_mode"),
    ROW(1, "MIG Mode"),
    ROW(2, "Current", "mig.mode.current"),
    ROW(2, "Pending", "mig.mode.pending"),
    ROW(1, "Accounting Mode", "accounting.mode", .section = "ACCOUNTING"),
    ROW(1, "Driver Model"),
    ROW(2, "Current", "driver_model.current"),
    ROW(2, "Pending", "driver_model.pending"),
    ROW(1, "Serial Number", "serial"),
    ROW(1, "GPU UUID", "uuid"),
    ROW(1, "Minor Number", "_minor"),
    ROW(1, "VBIOS Version", "vbios_version"),
    ROW(1, "MultiGPU Board", "_multi_gpu"),
    ROW(1, "PCI"),
    ROW(2, "Bus", "pci.bus"),
    ROW(2, "Device", "pci.device"),
    ROW(2, "Domain", "pci.domain"),
    ROW(2, "Device Id", "pci.device_id"),
    ROW(2, "Bus Id", "pci.bus_id"),
    ROW(2, "Sub System Id", "pci.sub_device_id"),
    ROW(2, "GPU Link Info"),
    ROW(3, "PCIe Generation"),
    ROW(4, "Max", "pcie.link.gen.max"),
    ROW(4, "Current", "pcie.link.gen.current"),
    ROW(3, "Link Width"),
    ROW(4, "Max", "pcie.link.width.max", "x"),
    ROW(4, "Current", "pcie.link.width.current", "x"),
    ROW(1, "Fan Speed", "fan.speed"),
    ROW(1, "Performance State", "pstate", .section = "PERFORMANCE"),
    ROW(1, "FB Memory Usage", .section = "MEMORY"),
    ROW(2, "Total", "memory.total"),
    ROW(2, "Reserved", "memory.reserved"),
    ROW(2, "Used", "memory.used"),
    ROW(2, "Free", "memory.free"),
    ROW(1, "BAR1 Memory Usage", .section = "MEMORY"),
    ROW(2, "Total", "_bar1.total"),
    ROW(2, "Used", "_bar1.used"),
    ROW(2, "Free", "_bar1.free"),
    ROW(1, "Compute Mode", "compute_mode", .section = "COMPUTE"),
    ROW(1, "Utilization", .section = "UTILIZATION"),
    ROW(2, "Gpu", "utilization.gpu"),
    ROW(2, "Memory", "utilization.memory"),
    ROW(2, "Encoder", "utilization.encoder"),
    ROW(2, "Decoder", "utilization.decoder"),
    ROW(1, "ECC Mode", .section = "ECC"),
    ROW(2, "Current", "ecc.mode.current"),
    ROW(2, "Pending", "ecc.mode.pending"),
    ROW(1, "ECC Errors", .section = "ECC"),
    ROW(2, "Volatile"),
    ROW(3, "DRAM Correctable", "ecc.errors.corrected.volatile.total"),
    ROW(3, "DRAM Uncorrectable", "ecc.errors.uncorrected.volatile.total"),
    ROW(2, "Aggregate"),
    ROW(3, "DRAM Correctable", "ecc.errors.corrected.aggregate.total"),
    ROW(3, "DRAM Uncorrectable", "ecc.errors.uncorrected.aggregate.total"),
    ROW(1, "Temperature", .section = "TEMPERATURE"),
    ROW(2, "GPU Current Temp", "temperature.gpu", " C"),
    ROW(2, "Memory Current Temp", "temperature.memory", " C"),
    ROW(1, "GPU Power Readings", .section = "POWER"),
    ROW(2, "Power Draw", "power.draw"),
    ROW(2, "Current Power Limit", "enforced.power.limit"),
    ROW(2, "Requested Power Limit", "power.limit"),
    ROW(2, "Default Power Limit", "power.default_limit"),
    ROW(2, "Min Power Limit", "power.min_limit"),
    ROW(2, "Max Power Limit", "power.max_limit"),
    ROW(1, "Clocks", .section = "CLOCK"),
    ROW(2, "Graphics", "clocks.gr"),
    ROW(2, "SM", "clocks.sm"),
    ROW(2, "Memory", "clocks.mem"),
    ROW(2, "Video", "clocks.video"),
    ROW(1, "Applications Clocks", .section = "CLOCK"),
    ROW(2, "Graphics", "clocks.applications.gr"),
    ROW(2, "Memory", "clocks.applications.mem"),
    ROW(1, "Max Clocks", .section = "CLOCK"),
    ROW(2, "Graphics", "clocks.max.gr"),
    ROW(2, "SM", "clocks.max.sm"),
    ROW(2, "Memory", "clocks.max.mem"),
    ROW(1, "Fabric"),
    ROW(2, "State", "_fabric"),
    ROW(1, "Processes", NULL, "None", "PIDS"),
#undef ROW
};

#define ROWS_END (rows + sizeof rows / sizeof *rows)

static void print_label(int depth, const char *label)
{
    printf("%*s%-*s : ", 4 * depth, "", LABEL_WIDTH - 4 * depth, label);
}

static void print_row(const struct row *row, smi_device gpu)
{
    if (!row->field && !row->suffix) {
        printf("%*s%s\n", 4 * row->depth, "", row->label);
        return;
    }
    print_label(row->depth, row->label);

    struct smi_reading reading =
        row->field ? smi_read(row->field, gpu) : (struct smi_reading){.unit = ""};
    if (reading.status)
        puts(reading.status == NVML_NOT_SUPPORTED || reading.status == NVML_FUNCTION_NOT_FOUND
                 ? "N/A"
                 : smi_error_text(reading.status));
    else
        printf("%s%s%s%s\n", reading.text, *reading.unit ? " " : "", reading.unit,
               row->suffix ?: "");
}

/* Whether the comma-separated list starts with this section. */
static bool starts_with(const char *list, const char *section)
{
    return section && strcspn(list, ",") == strlen(section) &&
           strncasecmp(list, section, strlen(section)) == 0;
}

static const char *next_section(const char *list)
{
    const char *comma = strchr(list, ',');

    return comma ? comma + 1 : NULL;
}

static bool is_wanted(const struct row *row, const char *sections)
{
    for (const char *list = sections; list; list = next_section(list))
        if (starts_with(list, row->section))
            return true;
    return !sections;
}

static bool are_known(const char *sections)
{
    for (const char *list = sections; list; list = next_section(list)) {
        const struct row *row = rows;

        while (row < ROWS_END && !starts_with(list, row->section))
            row++;
        if (row == ROWS_END)
            return false;
    }
    return true;
}

int smi_print_log(const struct smi_gpus *gpus, const char *sections)
{
    static const struct row head[] = {{0, "Driver Version", "driver_version", NULL, NULL},
                                      {0, "CUDA Version", "_cuda", NULL, NULL},
                                      {0, "Attached GPUs", "count", NULL, NULL}};
    time_t now = time(NULL);

    if (!are_known(sections)) {
        puts("Failed to parse --display/-d flags");
        return SMI_USAGE;
    }
    puts("\n==============NVSMI LOG==============\n");
    print_label(0, "Timestamp");
    fputs(ctime(&now), stdout);
    print_row(&head[0], 0);
    print_row(&head[1], 0);
    putchar('\n');
    print_row(&head[2], 0);
    for (unsigned i = 0; i < gpus->count; i++) {
        struct smi_reading address = smi_read("pci.bus_id", gpus->handles[i]);
        bool wanted = true;

        printf("GPU %s\n", address.status ? "00000000:00:00.0" : address.text);
        for (const struct row *row = rows; row < ROWS_END; row++) {
            if (row->depth == 1)
                wanted = is_wanted(row, sections);
            if (wanted)
                print_row(row, gpus->handles[i]);
        }
        putchar('\n');
    }
    return 0;
}
