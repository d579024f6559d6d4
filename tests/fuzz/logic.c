/* Tensile logic files. What an update has written, it must accept. */
#include <devcap/logic.h>

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[] = "/dev/shm/gfx942_Cijk_XXXXXX.yaml";
    int file = mkstemps(path, 5);
    if (file < 0 || write(file, data, size) != (ssize_t)size || close(file) != 0)
        abort();
    const devcap_logic_job job = {.logic_path = path};
    devcap_status first = devcap_logic_update(&job), second = devcap_logic_update(&job);
    unlink(path);
    if (first != second)
        abort();
    return 0;
}
