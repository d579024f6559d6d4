/* nvidia-smi -q, as text or XML, in the layout of R550, less the groups that NVML's fake does not
 * model. */
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "shims/tools/smi/smi.h"

enum { LABEL_WIDTH = 41, MOST_DEPTH = 5 };

/* A row without a field is a heading. `section` is what -d calls a top-level row's group. */
static const struct row {
    int depth;
    const char *label, *tag, *field, *suffix, *section;
} rows[] = {
#define ROW(level, ...)                                                                            \
    {                                                                                              \
        .depth = level, .label = __VA_ARGS__                                                       \
    }
    ROW(1, "Product Name", "product_name", "name"),
    ROW(1, "Product Brand", "product_brand", "_brand"),
    ROW(1, "Product Architecture", "product_architecture", "_architecture"),
    ROW(1, "Display Mode", "display_mode", "display_mode"),
    ROW(1, "Display Active", "display_active", "display_active"),
    ROW(1, "Persistence Mode", "persistence_mode", "persistence_mode"),
    ROW(1, "MIG Mode", "mig_mode"),
    ROW(2, "Current", "current_mig", "mig.mode.current"),
    ROW(2, "Pending", "pending_mig", "mig.mode.pending"),
    ROW(1, "Accounting Mode", "accounting_mode", "accounting.mode", .section = "ACCOUNTING"),
    ROW(1, "Driver Model", "driver_model"),
    ROW(2, "Current", "current_dm", "driver_model.current"),
    ROW(2, "Pending", "pending_dm", "driver_model.pending"),
    ROW(1, "Serial Number", "serial", "serial"),
    ROW(1, "GPU UUID", "uuid", "uuid"),
    ROW(1, "Minor Number", "minor_number", "_minor"),
    ROW(1, "VBIOS Version", "vbios_version", "vbios_version"),
    ROW(1, "MultiGPU Board", "multigpu_board", "_multi_gpu"),
    ROW(1, "PCI", "pci"),
    ROW(2, "Bus", "pci_bus", "pci.bus"),
    ROW(2, "Device", "pci_device", "pci.device"),
    ROW(2, "Domain", "pci_domain", "pci.domain"),
    ROW(2, "Device Id", "pci_device_id", "pci.device_id"),
    ROW(2, "Bus Id", "pci_bus_id", "pci.bus_id"),
    ROW(2, "Sub System Id", "pci_sub_system_id", "pci.sub_device_id"),
    ROW(2, "GPU Link Info", "pci_gpu_link_info"),
    ROW(3, "PCIe Generation", "pcie_gen"),
    ROW(4, "Max", "max_link_gen", "pcie.link.gen.max"),
    ROW(4, "Current", "current_link_gen", "pcie.link.gen.current"),
    ROW(3, "Link Width", "link_widths"),
    ROW(4, "Max", "max_link_width", "pcie.link.width.max", "x"),
    ROW(4, "Current", "current_link_width", "pcie.link.width.current", "x"),
    ROW(1, "Fan Speed", "fan_speed", "fan.speed"),
    ROW(1, "Performance State", "performance_state", "pstate", .section = "PERFORMANCE"),
    ROW(1, "FB Memory Usage", "fb_memory_usage", .section = "MEMORY"),
    ROW(2, "Total", "total", "memory.total"),
    ROW(2, "Reserved", "reserved", "memory.reserved"),
    ROW(2, "Used", "used", "memory.used"),
    ROW(2, "Free", "free", "memory.free"),
    ROW(1, "BAR1 Memory Usage", "bar1_memory_usage", .section = "MEMORY"),
    ROW(2, "Total", "total", "_bar1.total"),
    ROW(2, "Used", "used", "_bar1.used"),
    ROW(2, "Free", "free", "_bar1.free"),
    ROW(1, "Compute Mode", "compute_mode", "compute_mode", .section = "COMPUTE"),
    ROW(1, "Utilization", "utilization", .section = "UTILIZATION"),
    ROW(2, "Gpu", "gpu_util", "utilization.gpu"),
    ROW(2, "Memory", "memory_util", "utilization.memory"),
    ROW(2, "Encoder", "encoder_util", "utilization.encoder"),
    ROW(2, "Decoder", "decoder_util", "utilization.decoder"),
    ROW(1, "ECC Mode", "ecc_mode", .section = "ECC"),
    ROW(2, "Current", "current_ecc", "ecc.mode.current"),
    ROW(2, "Pending", "pending_ecc", "ecc.mode.pending"),
    ROW(1, "ECC Errors", "ecc_errors", .section = "ECC"),
    ROW(2, "Volatile", "volatile"),
    ROW(3, "DRAM Correctable", "dram_correctable", "ecc.errors.corrected.volatile.total"),
    ROW(3, "DRAM Uncorrectable", "dram_uncorrectable", "ecc.errors.uncorrected.volatile.total"),
    ROW(2, "Aggregate", "aggregate"),
    ROW(3, "DRAM Correctable", "dram_correctable", "ecc.errors.corrected.aggregate.total"),
    ROW(3, "DRAM Uncorrectable", "dram_uncorrectable", "ecc.errors.uncorrected.aggregate.total"),
    ROW(1, "Temperature", "temperature", .section = "TEMPERATURE"),
    ROW(2, "GPU Current Temp", "gpu_temp", "temperature.gpu", " C"),
    ROW(2, "Memory Current Temp", "memory_temp", "temperature.memory", " C"),
    ROW(1, "GPU Power Readings", "gpu_power_readings", .section = "POWER"),
    ROW(2, "Power Draw", "power_draw", "power.draw"),
    ROW(2, "Current Power Limit", "current_power_limit", "enforced.power.limit"),
    ROW(2, "Requested Power Limit", "requested_power_limit", "power.limit"),
    ROW(2, "Default Power Limit", "default_power_limit", "power.default_limit"),
    ROW(2, "Min Power Limit", "min_power_limit", "power.min_limit"),
    ROW(2, "Max Power Limit", "max_power_limit", "power.max_limit"),
    ROW(1, "Clocks", "clocks", .section = "CLOCK"),
    ROW(2, "Graphics", "graphics_clock", "clocks.gr"),
    ROW(2, "SM", "sm_clock", "clocks.sm"),
    ROW(2, "Memory", "mem_clock", "clocks.mem"),
    ROW(2, "Video", "video_clock", "clocks.video"),
    ROW(1, "Applications Clocks", "applications_clocks", .section = "CLOCK"),
    ROW(2, "Graphics", "graphics_clock", "clocks.applications.gr"),
    ROW(2, "Memory", "mem_clock", "clocks.applications.mem"),
    ROW(1, "Max Clocks", "max_clocks", .section = "CLOCK"),
    ROW(2, "Graphics", "graphics_clock", "clocks.max.gr"),
    ROW(2, "SM", "sm_clock", "clocks.max.sm"),
    ROW(2, "Memory", "mem_clock", "clocks.max.mem"),
    ROW(1, "Fabric", "fabric"),
    ROW(2, "State", "state", "_fabric"),
    ROW(1, "Processes", "processes", NULL, "None", "PIDS"),
#undef ROW
};

#define ROWS_END (rows + sizeof rows / sizeof *rows)

static void print_label(int depth, const char *label)
{
    printf("%*s%-*s : ", 4 * depth, "", LABEL_WIDTH - 4 * depth, label);
}

static void print_tag(int depth, const char *format, const char *tag)
{
    printf("%.*s", depth + 1, "\t\t\t\t\t");
    printf(format, tag);
}

static void print_text(const char *text, bool xml)
{
    for (; *text; text++)
        printf(xml && strchr("<>&", *text) ? "&#%d;" : "%c", *text);
}

static void print_value(const struct row *row, smi_device gpu, bool xml)
{
    struct smi_reading reading = smi_read(row->field, gpu);

    if (reading.status == NVML_NOT_SUPPORTED || reading.status == NVML_FUNCTION_NOT_FOUND) {
        fputs("N/A", stdout);
    } else if (reading.status) {
        fputs(smi_error_text(reading.status), stdout);
    } else {
        /* XML has no 0x before the PCI numbers. */
        print_text(reading.text +
                       (xml && !strncmp(row->field, "pci.", 4) && reading.text[1] == 'x' ? 2 : 0),
                   xml);
        printf("%s%s%s", *reading.unit ? " " : "", reading.unit, row->suffix ?: "");
    }
}

static void print_row(const struct row *row, smi_device gpu, bool xml)
{
    if (xml)
        print_tag(row->depth, "<%s>", row->tag);
    else if (row->field || row->suffix)
        print_label(row->depth, row->label);
    else
        printf("%*s%s", 4 * row->depth, "", row->label);
    if (row->field)
        print_value(row, gpu, xml);
    else if (row->suffix && !xml)
        fputs(row->suffix, stdout);
    printf(xml && row->field ? "</%s>\n" : "\n", row->tag);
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

static void print_gpu(smi_device gpu, const char *sections, bool xml)
{
    struct smi_reading address = smi_read("pci.bus_id", gpu);
    const char *open[MOST_DEPTH] = {"gpu"}; /* the XML element at each depth */
    bool wanted = true;

    printf(xml ? "\t<gpu id=\"%s\">\n" : "GPU %s\n",
           address.status ? "00000000:00:00.0" : address.text);
    for (const struct row *row = rows; row < ROWS_END; row++) {
        int next_depth = row + 1 < ROWS_END ? row[1].depth : 0;

        if (row->depth == 1)
            wanted = is_wanted(row, sections);
        if (wanted)
            print_row(row, gpu, xml);
        open[row->depth] = row->tag;
        for (int depth = row->depth - (row->field != NULL); xml && depth >= next_depth; depth--)
            print_tag(depth, "</%s>\n", open[depth]);
    }
    putchar('\n');
}

int smi_print_log(const struct smi_gpus *gpus, const char *sections, bool xml)
{
    static const struct row head[] = {
        {0, "Driver Version", "driver_version", "driver_version", NULL, NULL},
        {0, "CUDA Version", "cuda_version", "_cuda", NULL, NULL},
        {0, "Attached GPUs", "attached_gpus", "count", NULL, NULL}};
    time_t now = time(NULL);

    if (!are_known(sections) || (sections && xml)) {
        puts("Failed to parse --display/-d flags");
        return SMI_USAGE;
    }
    if (xml) {
        printf(
            "<?xml version=\"1.0\" ?>\n<!DOCTYPE nvidia_smi_log SYSTEM \"nvsmi_device_v12.dtd\">\n"
            "<nvidia_smi_log>\n\t<timestamp>%.24s</timestamp>\n",
            ctime(&now));
    } else {
        puts("\n==============NVSMI LOG==============\n");
        print_label(0, "Timestamp");
        fputs(ctime(&now), stdout);
    }
    print_row(&head[0], 0, xml);
    print_row(&head[1], 0, xml);
    fputs(xml ? "" : "\n", stdout);
    print_row(&head[2], 0, xml);
    for (unsigned i = 0; i < gpus->count; i++)
        print_gpu(gpus->handles[i], sections, xml);
    fputs(xml ? "</nvidia_smi_log>\n" : "", stdout);
    return 0;
}
