/* Merges the ring with the injected calls, which may be older. */
#include "harness/judge/last_calls.h"

#include <glib.h>
#include <string.h>

#include "shims/world/format.h"

/* Addresses differ from run to run, and a report must not. They become p1, p2... in order. */
static void append_without_addresses(GString *out, const char *line, GArray *seen)
{
    for (const char *hex; (hex = strstr(line, "0x"));) {
        char *end;
        guint64 address = g_ascii_strtoull(hex + 2, &end, 16);
        unsigned index = 0;

        g_string_append_len(out, line, (address > G_MAXUINT16 ? hex : end) - line);
        line = end;
        if (address <= G_MAXUINT16)
            continue;
        while (index < seen->len && g_array_index(seen, guint64, index) != address)
            index++;
        if (index == seen->len)
            g_array_append_val(seen, address);
        g_string_append_printf(out, "p%u", index + 1);
    }
    g_string_append(out, line);
}

static int compare_numbers(const void *one, const void *other)
{
    guint64 a = ((const struct world_injection *)one)->number;
    guint64 b = ((const struct world_injection *)other)->number;

    return (a > b) - (a < b);
}

static GArray *gather(const struct world *world)
{
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(struct world_injection));
    unsigned injected = MIN(world->injection_count, WORLD_MAX_RULES);
    guint64 count = world->call_count;

    g_array_append_vals(calls, world->injections, injected);
    for (guint64 number = count > WORLD_RING ? count - WORLD_RING : 0; number < count; number++) {
        const struct world_injection call = {number, world->ring[number % WORLD_RING]};
        unsigned i = 0;

        while (i < injected && world->injections[i].number != number)
            i++;
        if (i == injected)
            g_array_append_val(calls, call);
    }
    g_array_sort(calls, compare_numbers);
    return calls;
}

char *last_calls_describe(const struct world *world)
{
    g_autoptr(GArray) calls = gather(world);
    g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint64));
    GString *lines = g_string_new(NULL);

    for (unsigned i = 0; i < calls->len; i++) {
        const struct world_injection *entry = &g_array_index(calls, struct world_injection, i);
        guint64 step = i ? entry->number - entry[-1].number : 0;
        char line[512];

        if (entry->call.function >= FUNCTION_COUNT)
            continue;
        if (step > 1)
            g_string_append_printf(lines, "\n... %" G_GUINT64_FORMAT " call%s", step - 1,
                                   step > 2 ? "s" : "");
        world_format_call(&entry->call, NULL, line, sizeof line);
        append_without_addresses(g_string_append(lines, lines->len ? "\n" : ""), line, addresses);
    }
    return g_string_free(lines, FALSE);
}
