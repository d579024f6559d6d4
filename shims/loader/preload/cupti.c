/* CUPTI needs the driver's private tables, and from CUDA 13.2 on each of its functions recurses
 * without end when they are refused. So we fail its calls ourselves. JAX will not start without
 * cuptiGetVersion, which we answer from the header that is installed beside the library. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shims/loader/preload/preload.h"
#include "shims/loader/preload/resolve.h"

#define DEFINITION "#define CUPTI_API_VERSION "

static __thread int (*real_get_version)(uint32_t *);

static uint32_t version_beside(const char *library)
{
    char path[PATH_MAX], line[256];
    uint32_t version = 0;

    snprintf(path, sizeof path, "%.*s../include/cupti_version.h",
             (int)(basename(library) - library), library);
    FILE *header = fopen(path, "re");
    while (header && !version && fgets(line, sizeof line, header))
        if (strncmp(line, DEFINITION, strlen(DEFINITION)) == 0)
            version = strtoul(line + strlen(DEFINITION), NULL, 10);
    if (header)
        fclose(header);
    return version;
}

static int get_version(uint32_t *version)
{
    Dl_info library;

    if (version && dladdr((void *)real_get_version, &library) &&
        (*version = version_beside(library.dli_fname)))
        return 0;
    return real_get_version(version);
}

void *gpufault_wrap_cupti_version(void *original)
{
    real_get_version = (int (*)(uint32_t *))original;
    return (void *)get_version;
}

enum { INVALID_PARAMETER = 1, NOT_INITIALIZED = 15 };

static int refuse(void)
{
    return NOT_INITIALIZED;
}

void *gpufault_wrap_cupti(void *original)
{
    (void)original;
    return (void *)refuse;
}

static int get_text(int result, const char **text)
{
    if (!text)
        return INVALID_PARAMETER;
    *text = !result                     ? "CUPTI_SUCCESS"
            : result == NOT_INITIALIZED ? "CUPTI_ERROR_NOT_INITIALIZED"
                                        : "CUPTI_ERROR_UNKNOWN";
    return 0;
}

void *gpufault_wrap_cupti_text(void *original)
{
    (void)original;
    return (void *)get_text;
}
