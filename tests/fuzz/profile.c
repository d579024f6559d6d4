/* Fuzzes profile files. */
#include "tests/fuzz/round_trip.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GArray) profiles = g_array_new(FALSE, FALSE, sizeof(struct profile));
    g_autoptr(YamlFile) file = yaml_parse("input", (const char *)data, size, NULL);

    if (!file || !profile_read(file, "input", profiles, NULL))
        return 0;
    for (unsigned i = 0; i < profiles->len; i++)
        profile_complete(&g_array_index(profiles, struct profile, i));
    assert_round_trip(profiles);
    return 0;
}
