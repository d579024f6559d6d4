/* Reads the records of crashes. The subject could write there, so nothing is trusted. */
#include "harness/judge/crashes.h"

#include <string.h>

#include "harness/judge/python_frames.h"
#include "harness/judge/sanitizer.h"
#include "harness/scenario/verdict.h"
#include "shims/world/crashes.h"

static void free_crash(void *data)
{
    struct crash *crash = data;

    g_free(crash->program);
    g_free(crash->what);
    g_free(crash->report);
    g_free(crash->stack);
    g_free(crash->site);
    g_free(crash->identity);
    g_free(crash);
}

static char *describe_signal(const struct crash *crash, gboolean overflowed)
{
    const char *name = signal_name(crash->signal) ?: "a signal";
    const char *why = overflowed ? " (stack overflow)" : "";

    if (crash->state == WORLD_CRASH_DIED)
        return g_strdup_printf("died of %s%s", name, why);
    return g_strdup_printf("got %s%s, which its own handler turned into an exit", name, why);
}

static struct crash *read_crash(const struct world_crash *record, struct symbols *symbols,
                                const char *folder)
{
    struct crash *crash = g_new(struct crash, 1);
    g_autofree char *stack = g_strndup(record->text, WORLD_STACK);
    const char *report = stack;
    g_autoptr(GArray) python = python_frames_read(&report);
    g_autofree char *text = g_utf8_make_valid(report, -1);
    g_autofree char *name =
        g_utf8_make_valid(record->program, strnlen(record->program, sizeof record->program));

    *crash = (struct crash){record->state, record->signal, record->step, record->is_own,
                            .program = g_strconcat(record->names_parent ? "a child" : "",
                                                   record->names_parent && *name ? " of " : "",
                                                   name, NULL)};
    if (crash->state == WORLD_CRASH_REPORTED) {
        g_autofree char *headline = sanitizer_headline(text);

        crash->what = g_strconcat("was reported by ", headline, NULL);
        crash->stack = sanitizer_stack(symbols, text, python, folder, &crash->site);
    } else {
        crash->what = describe_signal(crash, record->overflowed);
        crash->stack = symbols_describe(symbols, stack, folder, &crash->site);
    }
    crash->report = g_strdup(crash->state == WORLD_CRASH_REPORTED ? text : "");
    /* Where a stack runs out is chance. */
    gboolean has_place =
        *crash->stack && !record->overflowed && !strstr(crash->what, "stack-overflow");
    crash->identity = g_strjoin("\n", crash->what, has_place ? crash->stack : crash->program, NULL);
    return crash;
}

GPtrArray *crashes_read(const struct world *world, struct symbols *symbols, const char *folder)
{
    GPtrArray *crashes = NULL;

    for (unsigned i = 0; i < crashes_count(world); i++) {
        if (world->crashes[i].state == WORLD_CRASH_NONE)
            continue;
        crashes = crashes ?: g_ptr_array_new_with_free_func(free_crash);
        g_ptr_array_add(crashes, read_crash(&world->crashes[i], symbols, folder));
    }
    return crashes;
}

char *crash_describe(const struct crash *crash)
{
    return g_strconcat(crash->program, " ", crash->what, crash->site ? ", in " : NULL, crash->site,
                       NULL);
}

const char *crashes_lost(const struct world *world)
{
    return world->crash_count > WORLD_MAX_CRASHES ? "the processes crashed more often than can be "
                                                    "recorded, so some crashes are unknown"
                                                  : NULL;
}
