/* --query-gpu and --query-compute-apps. */
#include <stdio.h>
#include <string.h>

#include "shims/tools/smi/smi.h"

enum { MOST_COLUMNS = 256, NAME_SIZE = 128 };

struct format {
    bool header, units;
};

/* Copies the next comma-separated word without its spaces, and moves past it. */
static bool next_word(const char **list, char word[NAME_SIZE])
{
    if (!*list)
        return false;

    const char *start = *list + strspn(*list, " "), *comma = strchr(start, ',');
    size_t length = strcspn(start, ",");
    while (length && start[length - 1] == ' ')
        length--;
    snprintf(word, NAME_SIZE, "%.*s", (int)length, start);
    *list = comma ? comma + 1 : NULL;
    return true;
}

static bool parse_format(const char *list, struct format *format)
{
    char word[NAME_SIZE];
    bool csv = false, known = true;

    *format = (struct format){true, true};
    while (next_word(&list, word)) {
        if (strcmp(word, "csv") == 0)
            csv = true;
        else if (strcmp(word, "noheader") == 0)
            format->header = false;
        else if (strcmp(word, "nounits") == 0)
            format->units = false;
        else
            known = false;
    }
    if (!csv || !known)
        puts("\"--format=\" switch is missing or invalid. Please run 'nvidia-smi -h' for help.\n");
    return csv && known;
}

static int reject_field(const char *name)
{
    printf("Field \"%s\" is not a valid field to query.\n\n", name);
    return SMI_USAGE;
}

static void print_reading(struct smi_reading reading, bool units)
{
    if (reading.status)
        printf("[%s]",
               reading.status == NVML_NOT_SUPPORTED ? "N/A" : smi_error_text(reading.status));
    else
        printf(units && *reading.unit ? "%s %s" : "%s", reading.text, reading.unit);
}

int smi_print_csv(const struct smi_gpus *gpus, const char *list, const char *format_text)
{
    const struct smi_field *columns[MOST_COLUMNS];
    struct format format;
    char name[NAME_SIZE];
    unsigned count = 0;

    if (!parse_format(format_text, &format))
        return SMI_USAGE;
    while (next_word(&list, name))
        if (count == MOST_COLUMNS || !(columns[count++] = smi_find_field(name)))
            return reject_field(name);
    for (unsigned column = 0; format.header && column < count; column++) {
        smi_print_field_name(columns[column]);
        fputs(column + 1 < count ? ", " : "\n", stdout);
    }
    for (unsigned row = 0; row < gpus->count; row++) {
        for (unsigned column = 0; column < count; column++) {
            print_reading(smi_read_field(columns[column], gpus->handles[row]), format.units);
            fputs(column + 1 < count ? ", " : "\n", stdout);
        }
    }
    return 0;
}

static const char *app_header(const char *name)
{
    static const char *const headers[][2] = {
        {"timestamp", "timestamp"},
        {"gpu_name", "gpu_name"},
        {"gpu_bus_id", "gpu_bus_id"},
        {"gpu_serial", "gpu_serial"},
        {"gpu_uuid", "gpu_uuid"},
        {"pid", "pid"},
        {"process_name", "process_name"},
        {"name", "process_name"},
        {"used_gpu_memory", "used_gpu_memory [MiB]"},
        {"used_memory", "used_gpu_memory [MiB]"},
    };

    for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
        if (strcmp(headers[i][0], name) == 0)
            return headers[i][1];
    return NULL;
}

/* A process sees only its own use of a GPU, and this one has none. */
int smi_print_no_apps(const char *list, const char *format_text)
{
    struct format format;
    char name[NAME_SIZE];

    if (!parse_format(format_text, &format))
        return SMI_USAGE;
    for (const char *rest = list; next_word(&rest, name);)
        if (!app_header(name))
            return reject_field(name);
    while (format.header && next_word(&list, name))
        printf("%s%s", app_header(name), list ? ", " : "\n");
    return 0;
}
