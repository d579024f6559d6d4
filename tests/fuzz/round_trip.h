/* What the profile and dump fuzzers both hold: a profile that is written reads back the same. */
#pragma once

#include "harness/machine/profile.h"

static inline void assert_round_trip(const GArray *profiles)
{
    g_autofree char *text = profile_format(profiles);
    g_autoptr(GArray) again = g_array_new(FALSE, FALSE, sizeof(struct profile));
    g_autoptr(GError) error = NULL;
    g_autoptr(YamlFile) file = yaml_parse("written", text, strlen(text), &error);

    if (!file || !profile_read(file, "written", again, &error))
        g_error("%s\n%s", error->message, text);
    g_assert(again->len == profiles->len);
    for (unsigned i = 0; i < again->len; i++) {
        const struct world_device *before = &g_array_index(profiles, struct profile, i).device;
        struct profile *after = &g_array_index(again, struct profile, i);

        profile_complete(after);
        g_assert_cmpstr(after->device.name, ==, before->name);
        for (unsigned slot = 0; slot < PROP_COUNT; slot++)
            g_assert_cmpint(after->device.property[slot], ==, before->property[slot]);
    }
}
