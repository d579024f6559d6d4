/* CUPTI needs the driver's private tables, and from CUDA 13.2 on each of its functions recurses
 * without end when they are refused. So it never initialises, and answers only what needs no GPU.
 */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shims/gate/fake.h"

#define DEFINITION "#define CUPTI_API_VERSION "

static int admit(enum need need)
{
    if (need == NEEDS_NOTHING)
        return STATUS_SUCCESS;
    return core_faults()->states.init_error[FRONT_API] ?: front_code(STATUS_NOT_INITIALISED);
}

const struct front front = {.admit = admit};

static unsigned version_in(const char *folder)
{
    char path[PATH_MAX], line[256];
    unsigned version = 0;

    snprintf(path, sizeof path, "%.*s%s/cupti_version.h",
             (int)(basename(front_replaced) - front_replaced), front_replaced, folder);
    FILE *header = fopen(path, "re");
    while (header && !version && fgets(line, sizeof line, header))
        if (strncmp(line, DEFINITION, strlen(DEFINITION)) == 0)
            version = strtoul(line + strlen(DEFINITION), NULL, 10);
    if (header)
        fclose(header);
    return version;
}

/* JAX will not start without it. The second folder is Debian's. */
FAKE(NEEDS_NOTHING, cuptiGetVersion, unsigned *version)
{
    /* Those of the newest wheels in origin.yaml. */
    enum { NEWEST = FRONT_MAJOR == 12 ? 28 : 130501 };
    char text[2 * WORLD_TEXT];

    if (!version)
        return front_code(STATUS_INVALID_VALUE);
    if ((*version = version_in("../include") ?: version_in("../../include")))
        return STATUS_SUCCESS;
    *version = NEWEST;
    snprintf(text, sizeof text,
             "no cupti_version.h is installed with %.200s, so cuptiGetVersion gave %d; "
             "--fault cuptiGetVersion:value=N gives another",
             basename(front_replaced), NEWEST);
    world_note(core_world(), WORLD_NOTE_WARNING, text);
    return STATUS_SUCCESS;
}
