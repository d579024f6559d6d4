/* Groups a matrix's results by outcome and output, and prints each group in a few lines. */
#include "harness/cli/grouping.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness/cli/excerpt.h"
#include "reports/details.h"

enum { WIDTH = 100, INDENT = 8, STREAMS = 2 };

struct alike {
    enum outcome outcome;
    char *verdict, *masked[STREAMS]; /* what tells it from other groups */
    gboolean is_cut[STREAMS];
    char *message, *reproduce;
    GStrv lines; /* as excerpt_lines() gives them */
    GArray *cells;
    unsigned first;
    GHashTable *wordings; /* of an uncaught exception, by their masked texts */
};

struct wording {
    char *text;
    unsigned first;
};

struct grouping {
    const GPtrArray *machines, *faults;
    const char **kinds;
    const struct mask *mask;
    GHashTable *known;
    GPtrArray *groups;
};

static void free_alike(void *data)
{
    struct alike *group = data;

    g_free(group->verdict);
    for (unsigned i = 0; i < STREAMS; i++)
        g_free(group->masked[i]);
    g_free(group->message);
    g_free(group->reproduce);
    g_strfreev(group->lines);
    g_array_unref(group->cells);
    g_clear_pointer(&group->wordings, g_hash_table_unref);
    g_free(group);
}

static void free_wording(void *wording)
{
    g_free(((struct wording *)wording)->text);
    g_free(wording);
}

static guint hash_alike(const void *data)
{
    enum { TAIL = 1024 };
    const struct alike *group = data;
    guint hash = g_str_hash(group->verdict);

    for (unsigned i = 0; i < STREAMS; i++) {
        gsize length = strlen(group->masked[i]);

        hash = 31 * hash +
               g_str_hash(group->masked[i] + (group->is_cut[i] ? length - MIN(length, TAIL) : 0));
    }
    return hash;
}

/* A longer number in a masked place moves the cut, so of two outputs that were cut, one may reach
 * further back. */
static gboolean are_alike(const void *left, const void *right)
{
    const struct alike *a = left, *b = right;

    for (unsigned i = 0; i < STREAMS; i++) {
        const char *one = a->masked[i], *other = b->masked[i];

        if (a->is_cut[i] && b->is_cut[i]
                ? !g_str_has_suffix(one, other) && !g_str_has_suffix(other, one)
                : strcmp(one, other) != 0)
            return FALSE;
    }
    return strcmp(a->verdict, b->verdict) == 0;
}

struct grouping *grouping_new(const GPtrArray *machines, const GPtrArray *faults,
                              const struct mask *mask)
{
    struct grouping *grouping = g_new(struct grouping, 1);

    *grouping = (struct grouping){machines,
                                  faults,
                                  g_new0(const char *, machines->len),
                                  mask,
                                  g_hash_table_new(hash_alike, are_alike),
                                  g_ptr_array_new_with_free_func(free_alike)};
    return grouping;
}

void grouping_free(struct grouping *grouping)
{
    g_free(grouping->kinds);
    g_hash_table_unref(grouping->known);
    g_ptr_array_unref(grouping->groups);
    g_free(grouping);
}

void grouping_set_kind(struct grouping *grouping, unsigned machine, const char *kind)
{
    grouping->kinds[machine] = kind;
}

/* Whether only its end was kept. */
static gboolean is_cut(const char *text)
{
    return text && strlen(text) >= RESULTS_MAX_OUTPUT;
}

static char *mask_stream(const struct mask *mask, const char *text)
{
    enum { LONGEST_STUMP = 512 };
    /* What is left of the first line may be too little for a mask to know. */
    const char *stump_end = is_cut(text) ? memchr(text, '\n', LONGEST_STUMP) : NULL;

    return mask_apply(mask, stump_end ? stump_end + 1 : text);
}

/* The first cell speaks for its group, whichever ended first. */
static void represent(struct alike *group, unsigned cell, const struct result *result,
                      const char *message)
{
    group->first = cell;
    g_free(group->message);
    g_free(group->reproduce);
    g_strfreev(group->lines);
    group->message = g_utf8_make_valid(message, -1);
    group->reproduce = g_strdup(result->reproduce);
    group->lines = excerpt_lines(result->out, result->err);
}

static void add_wording(struct alike *group, unsigned cell, const struct mask *mask,
                        const char *exception)
{
    char *masked = mask_apply(mask, exception);

    if (!group->wordings)
        group->wordings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_wording);
    const struct wording *known = g_hash_table_lookup(group->wordings, masked);
    if (known && known->first < cell) {
        g_free(masked);
        return;
    }
    const struct wording wording = {g_strdup(exception), cell};
    g_hash_table_insert(group->wordings, masked, g_memdup2(&wording, sizeof wording));
}

void grouping_add(struct grouping *grouping, unsigned cell, const struct trial *trial)
{
    const struct result *result = &trial->result;
    /* Its type and place are the bug. Its message, and what came before, often quote the machine.
     */
    const char *exception = result->outcome == OUTCOME_FAILED ? trial->exception : NULL;
    const char *out = exception ? NULL : result->out, *err = exception ? NULL : result->err;
    const char *message = result->actual ?: result->message ?: trial->ending ?: "";
    const char *site = result->cause ?: "";
    /* --ignore must not make two exit statuses one. */
    g_autofree char *masked = mask_usual(message);
    struct alike *group = g_new(struct alike, 1), *known;

    *group = (struct alike){result->outcome,
                            g_strjoin("\xff", outcome_names[result->outcome], masked, site, NULL),
                            {mask_stream(grouping->mask, out), mask_stream(grouping->mask, err)},
                            {is_cut(out), is_cut(err)},
                            .cells = g_array_new(FALSE, FALSE, sizeof cell),
                            .first = G_MAXUINT};
    if ((known = g_hash_table_lookup(grouping->known, group))) {
        free_alike(group);
        group = known;
    } else {
        g_hash_table_add(grouping->known, group);
        g_ptr_array_add(grouping->groups, group);
    }
    g_array_append_val(group->cells, cell);
    if (cell < group->first)
        represent(group, cell, result, *site ? site : message);
    if (exception)
        add_wording(group, cell, grouping->mask, exception);
}

/* A set is a text with a '1' for each member and a '0' for the others. */
static char *empty_set(unsigned size)
{
    return g_strnfill(size, '0');
}

static void append_members(GString *out, const GPtrArray *labels, const char *set, char wanted,
                           const char *const *kinds, const char *kind)
{
    const char *separator = "";

    for (unsigned i = 0; i < labels->len; i++) {
        if (set[i] != wanted || (kind && kinds[i] != kind))
            continue;
        details_append_printable(g_string_append(out, separator), labels->pdata[i], FALSE);
        separator = ", ";
    }
}

/* "t4, thor", or where it is much shorter "every NVIDIA GPU but thor". */
static void append_set(GString *out, const GPtrArray *labels, const char *set, const char *noun,
                       const char *const *kinds)
{
    enum { FEW = 4 };
    const char *kind = kinds ? kinds[strchr(set, '1') - set] : NULL;
    unsigned members = 0, peers = 0;

    for (unsigned i = 0; kind && i < labels->len; i++)
        if (set[i] == '1' && kinds[i] != kind)
            kind = NULL;
    for (unsigned i = 0; i < labels->len; i++) {
        members += set[i] == '1';
        peers += !kind || kinds[i] == kind;
    }
    if (members <= FEW || 3 * members < 2 * peers) {
        append_members(out, labels, set, '1', NULL, NULL);
        return;
    }
    g_string_append_printf(out, "every %s%s", kind && peers < labels->len ? kind : noun,
                           members < peers ? " but " : "");
    append_members(out, labels, set, '0', kinds, kind);
}

/* A line for each set of faults that gave this result, with the machines on which it did. */
static GPtrArray *describe_cells(const struct grouping *grouping, const struct alike *group)
{
    const GPtrArray *machines = grouping->machines, *faults = grouping->faults;
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(g_free);
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);

    g_ptr_array_set_size(sets, machines->len);
    for (unsigned i = 0; i < group->cells->len; i++) {
        unsigned cell = g_array_index(group->cells, unsigned, i);
        void **set = &sets->pdata[cell / faults->len];

        *set = *set ?: empty_set(faults->len);
        ((char *)*set)[cell % faults->len] = '1';
    }
    for (unsigned first = 0; first < machines->len; first++) {
        if (!sets->pdata[first])
            continue;
        g_autofree char *set = g_steal_pointer(&sets->pdata[first]);
        g_autofree char *alike = empty_set(machines->len);
        GString *line = g_string_new(NULL);

        alike[first] = '1';
        for (unsigned other = first + 1; other < machines->len; other++) {
            if (g_strcmp0(sets->pdata[other], set) == 0) {
                alike[other] = '1';
                g_clear_pointer(&sets->pdata[other], g_free);
            }
        }
        append_set(line, machines, alike, "machine", grouping->kinds);
        if (faults->len > 1)
            append_set(g_string_append(line, " with "), faults, set, "fault", NULL);
        g_ptr_array_add(lines, g_string_free(line, FALSE));
    }
    return lines;
}

static void print_wrapped(const char *label, const char *text)
{
    for (; *text; label = "") {
        const char *comma =
            strlen(text) > WIDTH - INDENT ? g_strrstr_len(text, WIDTH - INDENT, ", ") : NULL;
        const char *end = comma ? comma + 1 : text + strlen(text);

        printf("%-*s%.*s\n", INDENT, label, (int)(end - text), text);
        text = end + (*end == ' ');
    }
}

static int compare_wordings(const void *left, const void *right)
{
    return (int)((const struct wording *)left)->first - (int)((const struct wording *)right)->first;
}

/* Where there are several, each names the first case that gave it. */
static void describe_wordings(const struct grouping *grouping, GHashTable *wordings,
                              GPtrArray *lines)
{
    enum { SHOWN = 4 };
    const GPtrArray *faults = grouping->faults;
    g_autoptr(GList) all = g_list_sort(g_hash_table_get_values(wordings), compare_wordings);
    unsigned count = g_hash_table_size(wordings), shown = 0;

    for (const GList *item = all; item && shown < SHOWN; item = item->next, shown++) {
        const struct wording *wording = item->data;
        g_autoptr(GString) line = g_string_new("! ");

        g_string_append(line, wording->text);
        if (count > 1)
            g_string_append_printf(
                line, "  (%s%s%s)", (char *)grouping->machines->pdata[wording->first / faults->len],
                faults->len > 1 ? " with " : "",
                faults->len > 1 ? (char *)faults->pdata[wording->first % faults->len] : "");
        g_ptr_array_add(lines, details_one_line(line->str));
    }
    if (shown < count)
        g_ptr_array_add(lines, g_strdup_printf("(and %u other message%s)", count - shown,
                                               count - shown == 1 ? "" : "s"));
}

static GPtrArray *describe_result(const struct grouping *grouping, const struct alike *group,
                                  const struct excerpts *excerpts, const char *explain)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) message = g_strsplit(group->message, "\n", -1);

    for (char **line = message; *line; line++)
        g_ptr_array_add(lines, details_one_line(*line));
    if (group->wordings)
        describe_wordings(grouping, group->wordings, lines);
    else
        excerpts_choose(excerpts, group->lines, lines);
    if (outcome_is_bad(group->outcome))
        g_ptr_array_add(lines, g_strconcat("reproduce: ", group->reproduce, NULL));
    if (explain)
        g_ptr_array_add(lines, g_strconcat("explain: ", explain, NULL));
    return lines;
}

static void print_group(const struct grouping *grouping, const struct alike *group,
                        const struct excerpts *excerpts, const char *explain)
{
    g_autoptr(GPtrArray) cells = describe_cells(grouping, group);
    g_autoptr(GPtrArray) lines = describe_result(grouping, group, excerpts, explain);
    const char *outcome = outcome_names[group->outcome];
    g_autofree char *label =
        outcome_is_bad(group->outcome) ? g_ascii_strup(outcome, -1) : g_strdup(outcome);
    enum { COLUMN = 24 };

    if (cells->len == 1 && lines->len == 1 &&
        INDENT + MAX(strlen(cells->pdata[0]), COLUMN) + 2 + strlen(lines->pdata[0]) <= WIDTH) {
        printf("%-*s%-*s  %s\n", INDENT, label, COLUMN, (char *)cells->pdata[0],
               (char *)lines->pdata[0]);
        return;
    }
    for (unsigned i = 0; i < cells->len; i++)
        print_wrapped(i ? "" : label, cells->pdata[i]);
    for (unsigned i = 0; i < lines->len; i++)
        printf("%*s%s\n", INDENT + 2, "", (char *)lines->pdata[i]);
}

static int compare_groups(const void *left, const void *right)
{
    const struct alike *a = *(struct alike *const *)left, *b = *(struct alike *const *)right;

    return outcome_is_bad(a->outcome) - outcome_is_bad(b->outcome)
               ?: (int)b->cells->len - (int)a->cells->len
                      ?: (int)a->first - (int)b->first;
}

void grouping_print(struct grouping *grouping, char *(*explain)(void *data, unsigned cell),
                    void *data)
{
    GPtrArray *groups = grouping->groups;
    g_autofree GStrv *outputs = g_new(GStrv, groups->len);

    g_ptr_array_sort(groups, compare_groups);
    for (unsigned i = 0; i < groups->len; i++)
        outputs[i] = ((struct alike *)groups->pdata[i])->lines;
    struct excerpts *excerpts = excerpts_new(grouping->mask, outputs, groups->len);
    for (unsigned i = 0; i < groups->len; i++) {
        const struct alike *group = groups->pdata[i];
        g_autofree char *command =
            outcome_is_bad(group->outcome) ? explain(data, group->first) : NULL;

        print_group(grouping, group, excerpts, command);
    }
    excerpts_free(excerpts);
}
