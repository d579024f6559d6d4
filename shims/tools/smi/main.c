/* nvidia-smi's options, its start-up, and its choice of GPUs. Like the real one, it writes its
 * errors to standard output. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "shims/tools/smi/smi.h"
#include "shims/world/joined.h"

enum option {
    LIST,
    QUERY,
    XML,
    HELP,
    HELP_FIELDS,
    VERSION,
    TOPO,
    MATRIX,
    ID,
    DISPLAY,
    FIELDS,
    APPS,
    FORMAT,
    LOOP,
    LOOP_MS,
    OPTION_COUNT
};

static const char *const spellings[OPTION_COUNT][3] = {
    [LIST] = {"-L", "--list-gpus"},
    [QUERY] = {"-q", "--query", "-a"},
    [XML] = {"-x", "--xml-format"},
    [HELP] = {"-h", "--help"},
    [HELP_FIELDS] = {"--help-query-gpu"},
    [VERSION] = {"--version"},
    [TOPO] = {"topo"},
    [MATRIX] = {"-m", "--matrix"},
    [ID] = {"-i", "--id"},
    [DISPLAY] = {"-d", "--display"},
    [FIELDS] = {"--query-gpu"},
    [APPS] = {"--query-compute-apps"},
    [FORMAT] = {"--format"},
    [LOOP] = {"-l", "--loop"},
    [LOOP_MS] = {"-lms", "--loop-ms"},
};

static const char usage[] =
    "NVIDIA System Management Interface, as gpufault stands in for it\n\n"
    "nvidia-smi [OPTION1 [ARG1]] [OPTION2 [ARG2]] ...\n\n"
    "    -L,   --list-gpus           List the GPUs and MIG devices.\n"
    "    -q,   --query               Show each GPU in detail.\n"
    "    -x,   --xml-format          With -q, write XML.\n"
    "    -d,   --display=            With -q, only these sections: MEMORY,POWER,CLOCK...\n"
    "    -i,   --id=                 Only these GPUs, by index, UUID or PCI bus id.\n"
    "    -l,   --loop=               Repeat after this many seconds; -lms takes milliseconds.\n"
    "          --query-gpu=          These fields of each GPU; see --help-query-gpu.\n"
    "          --query-compute-apps= These fields of each process.\n"
    "          --format=             csv, and perhaps noheader and nounits.\n"
    "          --version\n"
    "    topo -m                     Show how the GPUs are connected.";

static enum option find_option(const char *word)
{
    size_t length = strcspn(word, "=");

    for (enum option option = 0; option < OPTION_COUNT; option++)
        for (int i = 0; i < 3 && spellings[option][i]; i++)
            if (strlen(spellings[option][i]) == length &&
                !strncmp(spellings[option][i], word, length))
                return option;
    return OPTION_COUNT;
}

/* An option that is given holds its value, or "". */
static bool parse_options(char **words, const char *given[OPTION_COUNT])
{
    for (; *words; words++) {
        enum option option = find_option(*words);
        const char *equals = strchr(*words, '=');

        if (option == OPTION_COUNT) {
            char note[WORLD_TEXT];

            /* It may well be valid, and then the failure is ours and not the program's. */
            snprintf(note, sizeof note, "nvidia-smi's stand-in has no option '%s'", *words);
            world_note(core_world(), WORLD_NOTE_WARNING, note);
            printf("ERROR: Option %s is not recognized. Please run 'nvidia-smi -h'.\n\n", *words);
            return false;
        }
        given[option] = equals ? equals + 1 : "";
        if (option < ID || equals)
            continue;
        if (words[1] && words[1][0] != '-') {
            given[option] = *++words;
        } else if (option < LOOP) {
            printf("Missing value for %s argument. Please run 'nvidia-smi -h' for help.\n", *words);
            return false;
        }
    }
    return true;
}

static int exit_status(int status)
{
    return status > NVML_VERSION_MISMATCH ? SMI_OTHER_ERROR : status;
}

static int start(void)
{
    const struct world *world = core_world();
    int status = smi_load() ? smi_call("nvmlInit_v2", 0, 0, 0, 0) : NVML_LIBRARY_NOT_FOUND;
    char version[SMI_TEXT];

    if (status == NVML_DRIVER_NOT_LOADED || !world_driver(&world->machine, world_faults(world))) {
        puts("NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver. Make "
             "sure that the latest NVIDIA driver is installed and running.\n");
        return NVML_DRIVER_NOT_LOADED;
    }
    if (status == NVML_LIBRARY_NOT_FOUND)
        puts("NVIDIA-SMI couldn't find libnvidia-ml.so library in your system. Please make sure "
             "that the NVIDIA Display Driver is properly installed and present in your system.");
    else if (status)
        printf("Failed to initialize NVML: %s\n", smi_error_text(status));
    if (status == NVML_VERSION_MISMATCH &&
        !smi_call("nvmlSystemGetNVMLVersion", (uintptr_t)version, sizeof version, 0, 0)) {
        char *branch = strchr(version, '.') + 1, *patch = strchr(strchr(branch, '.') + 1, '.');

        printf("NVML library version: %.*s\n", patch ? (int)(patch - branch) : SMI_TEXT, branch);
    }
    return exit_status(status);
}

/* A GPU that cannot be opened cannot tell its address, so that comes from the machine. */
static void report_unopened(unsigned index, int status)
{
    const struct world_machine *machine = &core_world()->machine;
    unsigned before = index;

    for (const struct world_device *gpu = machine->devices;
         gpu < machine->devices + machine->gpu_count; gpu++)
        if (gpu->vendor == WORLD_NVIDIA && before-- == 0)
            printf("Unable to determine the device handle for GPU%u: %04X:%02X:%02X.0: %s%s\n",
                   index, (unsigned)gpu->property[PROP_pciDomainID],
                   (unsigned)gpu->property[PROP_pciBusID],
                   (unsigned)gpu->property[PROP_pciDeviceID], smi_error_text(status),
                   status == NVML_GPU_IS_LOST ? ".  Reboot the system to recover this GPU" : "");
}

static int open_gpu(unsigned index, struct smi_gpus *gpus)
{
    int status = smi_call("nvmlDeviceGetHandleByIndex_v2", index,
                          (uintptr_t)&gpus->handles[gpus->count], 0, 0);

    if (status)
        report_unopened(index, status);
    gpus->count += !status;
    return status;
}

static int open_named(const char *id, unsigned count, struct smi_gpus *gpus)
{
    char *end;
    unsigned long index = strtoul(id, &end, 10);

    if (end != id && !*end)
        return index < count ? open_gpu(index, gpus) : NVML_NOT_FOUND;

    int status =
        smi_call(strchr(id, ':') ? "nvmlDeviceGetHandleByPciBusId_v2" : "nvmlDeviceGetHandleByUUID",
                 (uintptr_t)id, (uintptr_t)&gpus->handles[gpus->count], 0, 0);
    if (status == NVML_INVALID_ARGUMENT || status == NVML_NOT_FOUND)
        return NVML_NOT_FOUND;
    if (status)
        printf("Unable to determine the device handle for GPU %s: %s\n", id,
               smi_error_text(status));
    gpus->count += !status;
    return status;
}

/* Opens the GPUs that can be opened, and returns the first failure. */
static int open_gpus(const char *ids, struct smi_gpus *gpus)
{
    unsigned count = 0;
    int failure = smi_call("nvmlDeviceGetCount_v2", (uintptr_t)&count, 0, 0, 0);

    if (failure) {
        printf("Unable to determine the number of GPUs: %s\n", smi_error_text(failure));
        return failure;
    }
    for (unsigned index = 0; !ids && index < count && index < SMI_MAX_GPUS; index++) {
        int status = open_gpu(index, gpus);
        failure = failure ?: status;
    }
    for (; ids && gpus->count < SMI_MAX_GPUS;
         ids = strchr(ids, ',') ? strchr(ids, ',') + 1 : NULL) {
        char id[SMI_TEXT];

        snprintf(id, sizeof id, "%.*s", (int)strcspn(ids, ","), ids);
        int status = open_named(id, count, gpus);
        failure = failure ?: status;
    }
    if (!gpus->count && (!failure || failure == NVML_NOT_FOUND)) {
        puts("No devices were found");
        return NVML_NOT_FOUND;
    }
    return failure;
}

static int print_view(const char *const given[OPTION_COUNT], const struct smi_gpus *gpus)
{
    if (given[FIELDS])
        return smi_print_csv(gpus, given[FIELDS], given[FORMAT]);
    if (given[APPS])
        return smi_print_no_apps(given[APPS], given[FORMAT]);
    if (given[QUERY])
        return smi_print_log(gpus, given[DISPLAY], given[XML]);
    if (given[LIST])
        smi_print_list(gpus);
    else if (given[TOPO])
        smi_print_topology(gpus);
    else
        smi_print_table(gpus);
    return 0;
}

static int show(const char *const given[OPTION_COUNT])
{
    struct smi_gpus gpus = {0};
    int failure = exit_status(open_gpus(given[ID], &gpus));

    return gpus.count ? print_view(given, &gpus) ?: failure : failure;
}

static int repeat(const char *const given[OPTION_COUNT])
{
    enum { DEFAULT_MILLISECONDS = 5000 };
    double count = strtod(given[LOOP] ?: given[LOOP_MS], NULL) * (given[LOOP] ? 1000 : 1);
    long milliseconds = count >= 1 && count < INT32_MAX ? (long)count : DEFAULT_MILLISECONDS;
    int status;

    while (!(status = show(given)) && fflush(stdout) == 0)
        nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
    return status;
}

int main(int argc, char **argv)
{
    const char *given[OPTION_COUNT] = {NULL};

    if (!argc || !parse_options(argv + 1, given))
        return SMI_USAGE;
    if (given[HELP] || given[HELP_FIELDS]) {
        if (given[HELP])
            puts(usage);
        else
            smi_print_fields();
        return 0;
    }

    int status = start();
    if (status)
        return status;
    if (given[VERSION]) {
        struct smi_reading driver = smi_read("driver_version", 0);

        printf("NVIDIA-SMI version  : %s\nNVML version        : %s\nDRIVER version      : %s\n"
               "CUDA Version        : %s\n",
               driver.text, driver.text, driver.text, smi_read("_cuda", 0).text);
    } else {
        status = given[LOOP] || given[LOOP_MS] ? repeat(given) : show(given);
    }
    smi_call("nvmlShutdown", 0, 0, 0, 0);
    return status;
}
