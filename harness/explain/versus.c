/* B has none of A's flags, so that each can be the cause. A program may need them on any GPU,
 * though, so a B that fails in a way of its own gets a second try with them. */
#include "harness/explain/versus.h"

#include <string.h>

#include "harness/explain/behaviour.h"
#include "harness/machine/catalog.h"

struct candidate {
    const char *name;
    const struct world_device *gpu;
    unsigned distance;
};

unsigned versus_estimate(const struct inquiry *inquiry)
{
    g_auto(GStrv) names = catalog_gpu_names("all");

    return inquiry->versus ? 1 : g_strv_length(names) + 1;
}

static struct recipe bare(const struct inquiry *inquiry, const char *gpu)
{
    struct recipe recipe = {inquiry->a.spec, NULL};

    for (unsigned i = 0; i < MACHINE_KEYS; i++)
        MACHINE_VALUE(&recipe.spec, i) = NULL;
    recipe.spec.gpu = (char *)gpu;
    return recipe;
}

static gboolean passes(const struct run *run)
{
    return run && run->outcome == OUTCOME_PASSED;
}

/* `equipped` is the --gpu of the second try. */
static const struct run *try_gpu(const struct inquiry *inquiry, struct runs *runs,
                                 const struct run *a, const char *gpu, const char *equipped)
{
    struct recipe recipe = bare(inquiry, gpu);
    const struct run *first = runs_on(runs, &recipe, RUN_ONCE);
    const struct behaviour behaviour = behaviour_of(a, first, runs_all(runs));

    if (!first || passes(first) || behaviour_matches(&behaviour, first))
        return first;
    recipe.spec = inquiry->a.spec;
    recipe.spec.gpu = (char *)equipped;
    const struct run *second = runs_on(runs, &recipe, RUN_ONCE);
    return passes(second) && second != a ? second : first;
}

static gboolean is_same_architecture(const struct world_device *a, const struct world_device *b)
{
    return a->vendor == b->vendor && a->property[PROP_major] == b->property[PROP_major] &&
           a->property[PROP_minor] == b->property[PROP_minor];
}

static int by_distance(const void *left, const void *right)
{
    return (int)((const struct candidate *)left)->distance -
           (int)((const struct candidate *)right)->distance;
}

/* Nearest first, but one of each architecture before the second of any. */
static GArray *list_candidates(const struct inquiry *inquiry, const struct world_machine *machine,
                               struct arena *arena)
{
    enum { REPEATED = 1 << 16, OLDER_DRIVER = 1 << 18, OTHER_VENDOR = 1 << 20 };
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(struct candidate));
    g_auto(GStrv) names = catalog_gpu_names("all");

    for (char **name = names; *name; name++) {
        struct candidate candidate = {arena_copy(arena, *name, strlen(*name)),
                                      &catalog_gpu(*name, NULL)->device, 0};
        const struct recipe recipe = bare(inquiry, candidate.name);
        g_autoptr(Pairing) pairing = pairing_new(&inquiry->a, &recipe, arena);

        /* Without a GPU, A is as near to one as to another, and most programs run on an H100. */
        candidate.distance =
            machine->gpu_count ? pairing->differences->len : (unsigned)(strcmp(*name, "h100") != 0);
        /* On an older driver a program may pass only because it gets no GPU. */
        g_autofree struct world_machine *other = machine_resolve(&recipe.spec, NULL, NULL);
        candidate.distance +=
            other && other->driver / 1000 < machine->driver / 1000 ? OLDER_DRIVER : 0;
        candidate.distance +=
            candidate.gpu->vendor != machine->devices[0].vendor ? OTHER_VENDOR : 0;
        g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, by_distance);
    struct candidate *all = (struct candidate *)candidates->data;
    for (unsigned i = 0; i < candidates->len; i++)
        for (unsigned earlier = 0; earlier < i; earlier++)
            all[i].distance |= is_same_architecture(all[i].gpu, all[earlier].gpu) ? REPEATED : 0;
    g_array_sort(candidates, by_distance);
    return candidates;
}

/* No override can single out one GPU of an edge machine that mixes several. */
static const char *spell_out(const char *gpu, struct arena *arena)
{
    const char *edge = catalog_edge(gpu);
    const char *parts = edge ? arena_take(arena, catalog_value(edge, "gpu")) : "";

    return strchr(parts, '+') ? parts : gpu;
}

const struct run *versus_choose(const struct inquiry *inquiry, struct runs *runs,
                                const struct run *a, struct arena *arena)
{
    if (inquiry->versus) {
        const char *versus = spell_out(inquiry->versus, arena);

        return try_gpu(inquiry, runs, a, versus, versus);
    }

    g_autofree struct world_machine *machine = machine_resolve(&inquiry->a.spec, NULL, NULL);
    if (!machine)
        return NULL;
    const char *own = inquiry->a.spec.gpu ?: "none";
    const struct run *run = try_gpu(inquiry, runs, a, own, own);
    if (passes(run) && run != a)
        return run;

    g_autoptr(GArray) candidates = list_candidates(inquiry, machine, arena);
    for (unsigned i = 0; i < candidates->len && !runs_stopped(runs); i++) {
        const char *name = g_array_index(candidates, struct candidate, i).name;
        const char *equipped =
            machine->gpu_count > 1
                ? arena_take(arena, g_strdup_printf("%s:count=%u", name, machine->gpu_count))
                : name;

        run = try_gpu(inquiry, runs, a, name, equipped);
        if (passes(run) && run != a)
            return run;
    }
    return NULL;
}
