/* Fuzzes --fault: each line is one value. */
#include "harness/machine/machine.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const struct world_machine machine = {.gpu_count = 2, .device_count = 2};
    g_autofree char *text = g_strndup((const char *)data, size);
    g_auto(GStrv) texts = g_strsplit(text ? text : "", "\n", -1);
    g_autoptr(GError) error = NULL;
    struct machine_place place;
    g_autofree struct world_faults *faults =
        faults_resolve((const char *const *)texts, &machine, &place, &error);

    g_assert(!faults != !error);
    g_assert(faults || place.offset <= strlen(texts[place.index]));
    return 0;
}
