/* nvidia-smi. Like the real one it asks NVML, so rules on NVML's functions reach it. */
#pragma once

#include <stdbool.h>

#include "shims/libs/nvml/types.h"

enum { SMI_MAX_GPUS = 64, SMI_MAX_INSTANCES = 7, SMI_TEXT = 288 };

/* Exit statuses from the manual page, where they are not NVML's codes. */
enum { SMI_USAGE = 2, SMI_NOT_FOUND = 6, SMI_OTHER_ERROR = 255 };

typedef uintptr_t smi_device;

struct smi_gpus {
    unsigned count;
    smi_device handles[SMI_MAX_GPUS];
};

/* One value as text, without its unit. `text` is "N/A" unless `status` is 0. */
struct smi_reading {
    int status;
    const char *unit; /* "" if there is none */
    char text[SMI_TEXT];
};

/* Calls NVML by name. A function that this driver lacks gives NVML_FUNCTION_NOT_FOUND. */
bool smi_load(void);
int smi_call(const char *function, uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d);
const char *smi_error_text(int status);

/* Fills `instances` with a GPU's MIG devices, and returns how many. */
unsigned smi_instances(smi_device gpu, smi_device instances[SMI_MAX_INSTANCES]);

/* Fields are named as in --query-gpu. Those that start with "_" serve only the other views. */
struct smi_field;
const struct smi_field *smi_find_field(const char *name);
void smi_print_field_name(const struct smi_field *field); /* as a CSV header */
void smi_print_fields(void);
struct smi_reading smi_read_field(const struct smi_field *field, smi_device device);
struct smi_reading smi_read(const char *name, smi_device device);

/* The views. Those that return a value return an exit status. */
void smi_print_table(const struct smi_gpus *gpus);
void smi_print_instances(const struct smi_gpus *gpus);
void smi_print_list(const struct smi_gpus *gpus);
void smi_print_topology(const struct smi_gpus *gpus);
int smi_print_log(const struct smi_gpus *gpus, const char *sections, bool xml);
int smi_print_csv(const struct smi_gpus *gpus, const char *fields, const char *format);
int smi_print_no_apps(const char *fields, const char *format);
