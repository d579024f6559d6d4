/* Bisects between A's value and B's. Limits are mostly round, so round values are tried first. */
#include "harness/explain/edge.h"

#include <string.h>

#include "harness/machine/catalog.h"
#include "harness/machine/driver.h"

struct scale {
    const struct search *search;
    const GPtrArray *spelling;
    const struct difference *cause;
    GArray *versions;       /* of gint64, in order; a point is then an index. NULL for a number */
    gint64 inside, outside; /* the nearest points with the behaviour, and without it */
};

static gboolean is_version(const struct difference *cause)
{
    return cause->kind == DIFFERENCE_FLAG || cause->slot == PROP_major;
}

static gint64 base_of(const struct difference *cause)
{
    return g_regex_match_simple("Rate$|^powerLimit$", cause->key, 0, 0) ? 1000 : 1024;
}

static gint64 finest_step(const struct difference *cause)
{
    return cause->slot == PROP_totalGlobalMem || cause->slot == PROP_nvmlTotalMem ? 1 << 20 : 1;
}

unsigned edge_estimate(const struct difference *cause)
{
    enum { FOR_A_VERSION = 10, BESIDE_ROUND_VALUES = 6 };
    /* Names, sets of bits, and numbers with nothing between them. */
    const char *no_quantity = "I[Dd]$|[Aa]rch$|^warpSize$|Types$|Options$|Ordering$|Revision$";

    if (cause->a == cause->b || MIN(cause->a, cause->b) < 0 || MAX(cause->a, cause->b) <= 1 ||
        g_regex_match_simple(no_quantity, cause->key, 0, 0))
        return 0;
    if (is_version(cause))
        return FOR_A_VERSION;
    return g_bit_storage(ABS(cause->a - cause->b) / finest_step(cause)) + BESIDE_ROUND_VALUES;
}

static void add_version(GArray *versions, gint64 version)
{
    unsigned at = 0;

    while (at < versions->len && g_array_index(versions, gint64, at) < version)
        at++;
    if (at == versions->len || g_array_index(versions, gint64, at) != version)
        g_array_insert_val(versions, at, version);
}

/* Those that exist, the two machines' own, and the next major compute capability. */
static GArray *list_versions(const struct difference *cause)
{
    GArray *versions = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_auto(GStrv) names = catalog_gpu_names("nvidia");

    for (unsigned i = 0; cause->kind == DIFFERENCE_FLAG && driver_release_at(i); i++)
        add_version(versions, driver_release_at(i));
    for (char **name = names; cause->kind != DIFFERENCE_FLAG && *name; name++) {
        const int64_t *property = catalog_gpu(*name, NULL)->device.property;

        add_version(versions, property[PROP_major] * 1000 + property[PROP_minor] * 10);
    }
    add_version(versions, cause->a);
    add_version(versions, cause->b);
    if (cause->slot == PROP_major)
        add_version(versions,
                    (g_array_index(versions, gint64, versions->len - 1) / 1000 + 1) * 1000);
    return versions;
}

static gint64 point_of(const struct scale *scale, gint64 value)
{
    gint64 index = 0;

    while (scale->versions && g_array_index(scale->versions, gint64, index) != value)
        index++;
    return scale->versions ? index : value;
}

static gint64 value_at(const struct scale *scale, gint64 point)
{
    return scale->versions ? g_array_index(scale->versions, gint64, point) : point;
}

static const char *word_at(const struct scale *scale, gint64 point)
{
    const struct difference *cause = scale->cause;
    gint64 value = value_at(scale, point);

    return value == cause->a   ? cause->value
           : value == cause->b ? cause->was
                               : difference_word(cause, value, scale->search->pairing->arena);
}

static const struct run *run_at(const struct scale *scale, gint64 point)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_copy((GPtrArray *)scale->spelling, NULL, NULL);
    struct difference moved = *scale->cause;
    unsigned index = 0;

    if (point < 0 || (scale->versions && point >= scale->versions->len))
        return NULL;
    moved.a = value_at(scale, point);
    moved.value = word_at(scale, point);
    g_ptr_array_find(chosen, scale->cause, &index);
    chosen->pdata[index] = &moved;
    const struct recipe mixed = mixture_spell(scale->search->pairing, chosen);
    return runs_on(scale->search->runs, &mixed, RUN_ONCE);
}

static gboolean shows_at(const struct scale *scale, gint64 point)
{
    return behaviour_matches(&scale->search->behaviour, run_at(scale, point));
}

/* Returns whether the point lay between the two, which it then narrows. */
static gboolean narrow(struct scale *scale, gint64 point)
{
    if (point <= MIN(scale->inside, scale->outside) || point >= MAX(scale->inside, scale->outside))
        return FALSE;
    *(shows_at(scale, point) ? &scale->inside : &scale->outside) = point;
    return TRUE;
}

static void bisect(struct scale *scale)
{
    gint64 base = base_of(scale->cause), step = finest_step(scale->cause);

    while (step * base < ABS(scale->inside - scale->outside))
        step *= base;
    for (; step >= finest_step(scale->cause); step /= base) {
        for (gboolean moved = TRUE; moved;) {
            gint64 first = MIN(scale->inside, scale->outside) / step + 1;
            gint64 last = (MAX(scale->inside, scale->outside) - 1) / step;

            moved = narrow(scale, (first + last) / 2 * step);
        }
        narrow(scale, MAX(scale->inside, scale->outside) - 1);
        narrow(scale, MIN(scale->inside, scale->outside) + 1);
    }
}

static gboolean has_both_sides(const struct scale *scale)
{
    return run_at(scale, scale->outside) && !shows_at(scale, scale->outside) &&
           shows_at(scale, scale->inside) && !runs_stopped(scale->search->runs);
}

static void append_quantity(GString *out, const struct scale *scale, gint64 point)
{
    const struct difference *cause = scale->cause;
    gsize start = out->len;

    if (scale->versions) {
        g_string_append_printf(
            out, "%s%s",
            g_str_has_suffix(out->str, " to ") ? ""
            : cause->slot == PROP_major        ? "compute capability "
                                               : "the driver for CUDA ",
            difference_word(cause, value_at(scale, point), scale->search->pairing->arena));
        return;
    }
    g_string_append_printf(out, "%" G_GINT64_FORMAT, point);
    for (gsize at = out->len; at > start + 3;)
        g_string_insert_c(out, (gssize)(at -= 3), ',');
    if (finest_step(cause) > 1)
        g_string_append(out, " bytes of memory");
    else if (g_regex_match_simple("[Ss]haredMem(ory)?Per", cause->key, 0, 0))
        g_string_append(out, " bytes of shared memory");
    else if (g_str_has_suffix(cause->key, "CacheSize"))
        g_string_append(out, " bytes");
    else if (strcmp(cause->key, "count") == 0)
        g_string_append(out, point == 1 ? " GPU" : " GPUs");
    else if (cause->slot == PROP_multiProcessorCount)
        g_string_append(out, " multiprocessors");
}

static const char *verb_at(const struct scale *scale, gint64 point)
{
    enum behaviour_kind kind = scale->search->behaviour.kind;
    gboolean shows = shows_at(scale, point);

    if (run_at(scale, point)->outcome != OUTCOME_PASSED)
        return shows || kind != BEHAVIOUR_FAILURE ? "fails" : "fails in another way";
    return kind != BEHAVIOUR_OUTPUT ? "passes" : shows ? "prints this" : "does not";
}

static void append_witness(GString *out, const struct scale *scale, const char *before,
                           gint64 point)
{
    g_string_append_printf(out, "%s%s %s", before, word_at(scale, point), verb_at(scale, point));
}

/* `far` has the edge beyond A's value at which the behaviour is gone again, or is NULL. */
static char *describe(const struct scale *near, const struct scale *far)
{
    const struct difference *cause = near->cause;
    GString *out = g_string_new(verb_at(near, near->inside));
    gboolean is_below = cause->a < cause->b, is_from = !is_below && near->versions;

    if (far) {
        g_string_append(out, near->inside == far->inside ? " at " : " from ");
        append_quantity(out, near, MIN(near->inside, far->inside));
        if (near->inside != far->inside)
            append_quantity(g_string_append(out, " to "), near, MAX(near->inside, far->inside));
        g_string_append(out, ", but not on either side");
    } else {
        g_string_append(out, is_below ? " below " : is_from ? " from " : " above ");
        g_string_append(out, ABS(near->inside - near->outside) > 1 ? "about " : "");
        append_quantity(out, near, is_from ? near->inside : near->outside);
        g_string_append(out, is_from ? " on" : "");
    }
    if (cause->kind == DIFFERENCE_OVERRIDE && near->search->pairing->groups->len > 1)
        g_string_append_printf(out, " in part %u", cause->index + 1);
    g_string_append_printf(out, cause->kind == DIFFERENCE_FLAG ? " (--%s " : " (%s=", cause->key);
    append_witness(out, near, "", near->inside);
    append_witness(out, near, ", ", near->outside);
    if (far)
        append_witness(out, far, ", ", far->outside);
    return g_string_free(g_string_append_c(out, ')'), FALSE);
}

/* Another failure further out does not say that this one has gone. */
static gboolean is_gone_at(struct scale *scale, gint64 point)
{
    const struct behaviour *behaviour = &scale->search->behaviour;
    const struct run *run = point || scale->versions ? run_at(scale, point) : NULL;

    scale->outside = point;
    return run && !behaviour_matches(behaviour, run) &&
           (behaviour->kind != BEHAVIOUR_FAILURE || run->outcome == OUTCOME_PASSED);
}

char *edge_find(const struct search *search, const GPtrArray *spelling,
                const struct difference *cause)
{
    g_autoptr(GArray) versions = is_version(cause) ? list_versions(cause) : NULL;
    struct scale near = {search, spelling, cause, versions, 0, 0};
    gboolean is_up = cause->a > cause->b;

    near.inside = point_of(&near, cause->a);
    near.outside = point_of(&near, cause->b);
    struct scale far = near;
    /* Output that changes again further out quotes the number, and has no edge. */
    if (search->behaviour.kind == BEHAVIOUR_OUTPUT && !versions &&
        is_gone_at(&far, is_up ? cause->a * 2 : cause->a / 2))
        return NULL;
    gboolean is_bounded =
        is_gone_at(&far, far.inside + (is_up ? 1 : -1)) ||
        (cause->slot == PROP_major && is_gone_at(&far, is_up ? versions->len - 1 : 0));

    bisect(&near);
    if (is_bounded)
        bisect(&far);
    if (!has_both_sides(&near) || (is_bounded && !has_both_sides(&far)))
        return NULL;
    return describe(&near, is_bounded ? &far : NULL);
}
