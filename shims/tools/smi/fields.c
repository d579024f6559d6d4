/* The values that nvidia-smi shows: for each, the NVML call that gives it and how it is written. */
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "shims/tools/smi/smi.h"

enum shape {
    NO_CALL,
    SYSTEM,      /* (out, size) */
    TEXT,        /* (device, out, size) */
    OUT,         /* (device, out), or with two outputs (device, out, out + 4) */
    SELECTED,    /* (device, selector, out) */
    ECC_COUNTER, /* (device, selector & 1, selector >> 1, out) */
};

enum style {
    STRING,
    NUMBER,
    WIDE,
    MIB,
    WATTS,
    HEX2,
    HEX4,
    HEX8,
    HEX16,
    ACTIVE, /* whether the bit `selector` is set */
    PSTATE,
    PAIR,
    RELEASE,
    CHOICE,
    NOW
};

struct smi_field {
    const char *name, *alias, *function;
    enum shape shape;
    unsigned selector, offset;
    enum style style;
    const char *unit;
    const char *choices; /* for CHOICE, the names of 0, 1, 2… with "|" between them */
};

#define SWITCH CHOICE, "", "Disabled|Enabled"
#define PCI(member) "nvmlDeviceGetPciInfo_v3", OUT, 0, offsetof(struct nvml_pci, member)
#define MEMORY(member)                                                                             \
    "nvmlDeviceGetMemoryInfo_v2", OUT, 0, offsetof(struct nvml_memory_v2, member), MIB, "MiB", NULL
#define BAR1(member)                                                                               \
    "nvmlDeviceGetBAR1MemoryInfo", OUT, 0, offsetof(struct nvml_memory, member), MIB, "MiB", NULL
#define CLOCK(function, clock) function, SELECTED, NVML_CLOCK_##clock, 0, NUMBER, "MHz", NULL
#define POWER(function, offset) function, OUT, 0, offset, WATTS, "W", NULL
#define ECC(selector) "nvmlDeviceGetTotalEccErrors", ECC_COUNTER, selector, 0, WIDE, "", NULL
#define COUNT(function, offset, unit) function, OUT, 0, offset, NUMBER, unit, NULL
#define REASON(name, bit)                                                                          \
    "clocks_event_reasons." name, "clocks_throttle_reasons." name,                                 \
        "nvmlDeviceGetCurrentClocksThrottleReasons", OUT, bit, 0, bit ? ACTIVE : HEX16, "", NULL
#define WORDS(function) function, TEXT, 0, 0, STRING, "", NULL

/* clang-format off */
static const struct smi_field fields[] = {
    {"timestamp", NULL, NULL, NO_CALL, 0, 0, NOW, "", NULL},
    {"driver_version", NULL, "nvmlSystemGetDriverVersion", SYSTEM, 0, 0, STRING, "", NULL},
    {"_cuda", NULL, "nvmlSystemGetCudaDriverVersion", SYSTEM, 0, 0, RELEASE, "", NULL},
    {"count", NULL, "nvmlDeviceGetCount_v2", SYSTEM, 0, 0, NUMBER, "", NULL},
    {"name", "gpu_name", WORDS("nvmlDeviceGetName")},
    {"serial", "gpu_serial", WORDS("nvmlDeviceGetSerial")},
    {"uuid", "gpu_uuid", WORDS("nvmlDeviceGetUUID")},
    {"vbios_version", NULL, WORDS("nvmlDeviceGetVbiosVersion")},
    {"index", NULL, COUNT("nvmlDeviceGetIndex", 0, "")},
    {"_minor", NULL, COUNT("nvmlDeviceGetMinorNumber", 0, "")},
    {"_gi", NULL, COUNT("nvmlDeviceGetGpuInstanceId", 0, "")},
    {"_sms", NULL, COUNT("nvmlDeviceGetAttributes_v2", 0, "")},
    {"_copy_engines", NULL, COUNT("nvmlDeviceGetAttributes_v2", 4, "")},
    {"_brand", NULL, "nvmlDeviceGetBrand", OUT, 0, 0, CHOICE, "",
     "||Tesla|||GeForce||||||||NVIDIA RTX|NVIDIA"},
    {"_architecture", NULL, "nvmlDeviceGetArchitecture", OUT, 0, 0, CHOICE, "",
     "||Kepler|Maxwell|Pascal|Volta|Turing|Ampere|Ada Lovelace|Hopper|Blackwell"},
    {"_multi_gpu", NULL, "nvmlDeviceGetMultiGpuBoard", OUT, 0, 0, CHOICE, "", "No|Yes"},
    {"_fabric", NULL, "nvmlDeviceGetGpuFabricInfo", OUT, 0, 24, CHOICE, "",
     "N/A|Not Started|In Progress|Completed"},
    {"compute_cap", NULL, "nvmlDeviceGetCudaComputeCapability", OUT, 0, 0, PAIR, "", NULL},
    {"pci.bus_id", "gpu_bus_id", PCI(bus_id), STRING, "", NULL},
    {"pci.domain", NULL, PCI(domain), HEX4, "", NULL},
    {"pci.bus", NULL, PCI(bus), HEX2, "", NULL},
    {"pci.device", NULL, PCI(device), HEX2, "", NULL},
    {"pci.device_id", NULL, PCI(device_id), HEX8, "", NULL},
    {"pci.sub_device_id", NULL, PCI(subsystem_id), HEX8, "", NULL},
    {"pcie.link.gen.current", NULL, COUNT("nvmlDeviceGetCurrPcieLinkGeneration", 0, "")},
    {"pcie.link.gen.gpucurrent", NULL, COUNT("nvmlDeviceGetCurrPcieLinkGeneration", 0, "")},
    {"pcie.link.gen.max", NULL, COUNT("nvmlDeviceGetMaxPcieLinkGeneration", 0, "")},
    {"pcie.link.gen.gpumax", NULL, COUNT("nvmlDeviceGetGpuMaxPcieLinkGeneration", 0, "")},
    {"pcie.link.width.current", NULL, COUNT("nvmlDeviceGetCurrPcieLinkWidth", 0, "")},
    {"pcie.link.width.max", NULL, COUNT("nvmlDeviceGetMaxPcieLinkWidth", 0, "")},
    {"display_mode", NULL, "nvmlDeviceGetDisplayMode", OUT, 0, 0, SWITCH},
    {"display_active", NULL, "nvmlDeviceGetDisplayActive", OUT, 0, 0, SWITCH},
    {"persistence_mode", NULL, "nvmlDeviceGetPersistenceMode", OUT, 0, 0, SWITCH},
    {"accounting.mode", NULL, "nvmlDeviceGetAccountingMode", OUT, 0, 0, SWITCH},
    {"driver_model.current", NULL, COUNT("nvmlDeviceGetDriverModel", 0, "")},
    {"driver_model.pending", NULL, COUNT("nvmlDeviceGetDriverModel", 4, "")},
    {"mig.mode.current", NULL, "nvmlDeviceGetMigMode", OUT, 0, 0, SWITCH},
    {"mig.mode.pending", NULL, "nvmlDeviceGetMigMode", OUT, 0, 4, SWITCH},
    {"compute_mode", NULL, "nvmlDeviceGetComputeMode", OUT, 0, 0, CHOICE, "",
     "Default|Exclusive_Thread|Prohibited|Exclusive_Process"},
    {"fan.speed", NULL, COUNT("nvmlDeviceGetFanSpeed", 0, "%")},
    {"pstate", NULL, "nvmlDeviceGetPerformanceState", OUT, 0, 0, PSTATE, "", NULL},
    {REASON("active", 0)},
    {REASON("gpu_idle", 0x1)},
    {REASON("applications_clocks_setting", 0x2)},
    {REASON("sw_power_cap", 0x4)},
    {REASON("hw_slowdown", 0x8)},
    {REASON("sync_boost", 0x10)},
    {REASON("sw_thermal_slowdown", 0x20)},
    {REASON("hw_thermal_slowdown", 0x40)},
    {REASON("hw_power_brake_slowdown", 0x80)},
    {"memory.total", NULL, MEMORY(total)},
    {"memory.reserved", NULL, MEMORY(reserved)},
    {"memory.used", NULL, MEMORY(used)},
    {"memory.free", NULL, MEMORY(free)},
    {"_bar1.total", NULL, BAR1(total)},
    {"_bar1.used", NULL, BAR1(used)},
    {"_bar1.free", NULL, BAR1(free)},
    {"utilization.gpu", NULL, COUNT("nvmlDeviceGetUtilizationRates", 0, "%")},
    {"utilization.memory", NULL, COUNT("nvmlDeviceGetUtilizationRates", 4, "%")},
    {"utilization.encoder", NULL, COUNT("nvmlDeviceGetEncoderUtilization", 0, "%")},
    {"utilization.decoder", NULL, COUNT("nvmlDeviceGetDecoderUtilization", 0, "%")},
    {"ecc.mode.current", NULL, "nvmlDeviceGetEccMode", OUT, 0, 0, SWITCH},
    {"ecc.mode.pending", NULL, "nvmlDeviceGetEccMode", OUT, 0, 4, SWITCH},
    {"ecc.errors.corrected.volatile.total", NULL, ECC(0)},
    {"ecc.errors.uncorrected.volatile.total", NULL, ECC(1)},
    {"ecc.errors.corrected.aggregate.total", NULL, ECC(2)},
    {"ecc.errors.uncorrected.aggregate.total", NULL, ECC(3)},
    {"temperature.gpu", NULL, "nvmlDeviceGetTemperature", SELECTED, 0, 0, NUMBER, "", NULL},
    {"temperature.memory", NULL, NULL, NO_CALL, 0, 0, NUMBER, "", NULL},
    {"power.management", NULL, "nvmlDeviceGetPowerManagementMode", OUT, 0, 0, SWITCH},
    {"power.draw", NULL, POWER("nvmlDeviceGetPowerUsage", 0)},
    {"power.draw.average", NULL, POWER("nvmlDeviceGetPowerUsage", 0)},
    {"power.draw.instant", NULL, POWER("nvmlDeviceGetPowerUsage", 0)},
    {"power.limit", NULL, POWER("nvmlDeviceGetPowerManagementLimit", 0)},
    {"enforced.power.limit", NULL, POWER("nvmlDeviceGetEnforcedPowerLimit", 0)},
    {"power.default_limit", NULL, POWER("nvmlDeviceGetPowerManagementDefaultLimit", 0)},
    {"power.min_limit", NULL, POWER("nvmlDeviceGetPowerManagementLimitConstraints", 0)},
    {"power.max_limit", NULL, POWER("nvmlDeviceGetPowerManagementLimitConstraints", 4)},
    {"clocks.current.graphics", "clocks.gr", CLOCK("nvmlDeviceGetClockInfo", GRAPHICS)},
    {"clocks.current.sm", "clocks.sm", CLOCK("nvmlDeviceGetClockInfo", SM)},
    {"clocks.current.memory", "clocks.mem", CLOCK("nvmlDeviceGetClockInfo", MEMORY)},
    {"clocks.current.video", "clocks.video", CLOCK("nvmlDeviceGetClockInfo", VIDEO)},
    {"clocks.applications.graphics", "clocks.applications.gr",
     CLOCK("nvmlDeviceGetApplicationsClock", GRAPHICS)},
    {"clocks.applications.memory", "clocks.applications.mem",
     CLOCK("nvmlDeviceGetApplicationsClock", MEMORY)},
    {"clocks.max.graphics", "clocks.max.gr", CLOCK("nvmlDeviceGetMaxClockInfo", GRAPHICS)},
    {"clocks.max.sm", NULL, CLOCK("nvmlDeviceGetMaxClockInfo", SM)},
    {"clocks.max.memory", "clocks.max.mem", CLOCK("nvmlDeviceGetMaxClockInfo", MEMORY)},
};
/* clang-format on */

#define FIELDS_END (fields + sizeof fields / sizeof *fields)

union output {
    char bytes[SMI_TEXT];
    struct nvml_memory_v2 memory;
};

static const struct smi_field *find(const char *name)
{
    for (const struct smi_field *field = fields; field < FIELDS_END; field++)
        if (!strcasecmp(field->name, name) || (field->alias && !strcasecmp(field->alias, name)))
            return field;
    return NULL;
}

const struct smi_field *smi_find_field(const char *name)
{
    return name[0] == '_' ? NULL : find(name);
}

void smi_print_field_name(const struct smi_field *field)
{
    printf(*field->unit ? "%s [%s]" : "%s", field->name, field->unit);
}

void smi_print_fields(void)
{
    puts("List of valid properties to query for the switch \"--query-gpu\":");
    for (const struct smi_field *field = fields; field < FIELDS_END; field++)
        if (field->name[0] != '_')
            printf(field->alias ? "\n\"%s\" or \"%s\"\n" : "\n\"%s\"\n", field->name, field->alias);
}

/* Drivers before R510 have only the first version, which tells no reserved memory apart. */
static int call_memory(const struct smi_field *field, smi_device device, struct nvml_memory_v2 *out)
{
    struct nvml_memory old = {0};

    out->version = NVML_STRUCT_VERSION(*out, 2);
    int status = smi_call(field->function, device, (uintptr_t)out, 0, 0);
    if (status != NVML_FUNCTION_NOT_FOUND)
        return status;
    status = smi_call("nvmlDeviceGetMemoryInfo", device, (uintptr_t)&old, 0, 0);
    *out = (struct nvml_memory_v2){.total = old.total, .free = old.free, .used = old.used};
    return status;
}

static int call(const struct smi_field *field, smi_device device, union output *output)
{
    uintptr_t out = (uintptr_t)output, size = sizeof *output - 1;

    switch (field->shape) {
    case SYSTEM:
        return smi_call(field->function, out, size, 0, 0);
    case TEXT:
        return smi_call(field->function, device, out, size, 0);
    case OUT:
        if (strcmp(field->function, "nvmlDeviceGetMemoryInfo_v2") == 0)
            return call_memory(field, device, &output->memory);
        return smi_call(field->function, device, out, out + sizeof(uint32_t), 0);
    case SELECTED:
        return smi_call(field->function, device, field->selector, out, 0);
    case ECC_COUNTER:
        return smi_call(field->function, device, field->selector & 1, field->selector >> 1, out);
    default:
        return field->style == NOW ? NVML_SUCCESS : NVML_NOT_SUPPORTED;
    }
}

static void write_choice(const char *choices, uint32_t index, char *text)
{
    for (; index && strchr(choices, '|'); index--)
        choices = strchr(choices, '|') + 1;
    if (index || *choices == '|')
        choices = "Unknown";
    snprintf(text, SMI_TEXT, "%.*s", (int)strcspn(choices, "|"), choices);
}

static void write_now(char *text)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    size_t length = strftime(text, SMI_TEXT, "%Y/%m/%d %H:%M:%S", localtime(&now.tv_sec));
    snprintf(text + length, SMI_TEXT - length, ".%03ld", now.tv_nsec / 1000000);
}

static void write_value(const struct smi_field *field, const char *bytes, char *text)
{
    uint64_t wide;

    memcpy(&wide, bytes, sizeof wide);
    uint32_t number = (uint32_t)wide;
    switch (field->style) {
    case STRING:
        snprintf(text, SMI_TEXT, "%s", bytes);
        break;
    case NUMBER:
    case PSTATE:
        snprintf(text, SMI_TEXT, field->style == PSTATE ? "P%u" : "%u", number);
        break;
    case WIDE:
    case MIB:
        snprintf(text, SMI_TEXT, "%" PRIu64, field->style == MIB ? (wide + 0xfffff) >> 20 : wide);
        break;
    case WATTS:
        snprintf(text, SMI_TEXT, "%.2f", number / 1000.0);
        break;
    case HEX2:
    case HEX4:
    case HEX8:
        snprintf(text, SMI_TEXT, "0x%0*X", 2 << (field->style - HEX2), number);
        break;
    case HEX16:
        snprintf(text, SMI_TEXT, "0x%016" PRIX64, wide);
        break;
    case ACTIVE:
        snprintf(text, SMI_TEXT, "%s", wide & field->selector ? "Active" : "Not Active");
        break;
    case PAIR:
        snprintf(text, SMI_TEXT, "%u.%u", number, (uint32_t)(wide >> 32));
        break;
    case RELEASE:
        snprintf(text, SMI_TEXT, "%u.%u", number / 1000, number % 1000 / 10);
        break;
    case CHOICE:
        write_choice(field->choices, number, text);
        break;
    case NOW:
        write_now(text);
    }
}

struct smi_reading smi_read_field(const struct smi_field *field, smi_device device)
{
    union output output = {0};
    struct smi_reading reading = {call(field, device, &output), field->unit, "N/A"};

    if (reading.status == NVML_SUCCESS)
        write_value(field, output.bytes + field->offset, reading.text);
    return reading;
}

struct smi_reading smi_read(const char *name, smi_device device)
{
    return smi_read_field(find(name), device);
}
