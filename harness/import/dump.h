/* The stages of reading pasted text: clean it, scan it for each format, and identify the GPUs. */
#pragma once

#include "harness/import/import.h"

/* A regular expression, in which a space is any or no white space, and what its groups mean.
 * It matches less than 1024 bytes.
 * `keys` names them in order: a property, optionally with "*FACTOR"; "KEY=VALUE", which takes no
 * group; or one of the words in scan.c that start with "@". The first value of a key wins. */
struct dump_rule {
    const char *pattern, *keys;
};

struct dump_format {
    const char *name;
    const struct dump_rule *rules; /* ends with a NULL pattern */
};

extern const struct dump_format dump_formats[];
extern const unsigned dump_format_count;

/* One GPU as a dump describes it. */
struct dump_gpu {
    struct profile profile; /* only what was read */
    gboolean named, amd;
    char id[64];           /* tells it from the dump's other GPUs */
    char architecture[32]; /* "Hopper" */
    gint64 reserved;       /* bytes that NVML counts and CUDA does not */
};

enum { DUMP_MAX_GPUS = 1024 }; /* counting repeats */

struct dump {
    GArray *gpus; /* of struct dump_gpu */
    gint64 declared_count;
    char release[32], number[32]; /* of the driver */
};

/* Valid UTF-8 without the marks of pasting, and with each run of white space as one character. */
char *dump_clean(const char *bytes, gsize length);

/* Fills a zeroed dump. Stops adding GPUs once it is past DUMP_MAX_GPUS. */
void dump_scan(const struct dump_format *format, const char *text, struct dump *dump);

/* Makes a profile of a GPU, with gaps filled from the catalog if it has that product. FALSE if
 * nothing tells its architecture. */
gboolean dump_identify(const struct dump_gpu *gpu, struct profile *profile);
