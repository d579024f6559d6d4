/* Groups a matrix's results by outcome and output, and prints each group in a few lines. */
#include "harness/cli/grouping.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "reports/details.h"

enum { WIDTH = 100, INDENT = 8, SHOWN_LINES = 4, SHOWN_CHARACTERS = 160 };

struct alike {
    enum outcome outcome;
    char *message, *reproduce;
    GStrv lines; /* of both streams, each after its mark */
    GArray *cells;
    unsigned first;
};

struct grouping {
    const GPtrArray *machines, *faults;
    const char **kinds;
    GHashTable *by_key;
    GPtrArray *groups;
};

static void free_alike(void *data)
{
    struct alike *group = data;

    g_free(group->message);
    g_free(group->reproduce);
    g_strfreev(group->lines);
    g_array_unref(group->cells);
    g_free(group);
}

struct grouping *grouping_new(const GPtrArray *machines, const GPtrArray *faults)
{
    struct grouping *grouping = g_new(struct grouping, 1);

    *grouping = (struct grouping){machines, faults, g_new0(const char *, machines->len),
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                  g_ptr_array_new_with_free_func(free_alike)};
    return grouping;
}

void grouping_free(struct grouping *grouping)
{
    g_free(grouping->kinds);
    g_hash_table_unref(grouping->by_key);
    g_ptr_array_unref(grouping->groups);
    g_free(grouping);
}

void grouping_set_kind(struct grouping *grouping, unsigned machine, const char *kind)
{
    grouping->kinds[machine] = kind;
}

static void add_lines(GStrvBuilder *all, const char *mark, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", -1);

    for (char **line = lines; *line; line++) {
        g_autofree char *marked = g_strconcat(mark, g_strchomp(*line), NULL);

        if (**line)
            g_strv_builder_add(all, marked);
    }
}

void grouping_add(struct grouping *grouping, unsigned cell, const struct result *result,
                  const char *ending)
{
    const char *message = result->actual ?: result->message ?: ending ?: "";
    const char *site = result->cause ?: "";
    g_autofree char *key = g_strjoin("\xff", outcome_names[result->outcome], message, site,
                                     result->out ?: "", result->err ?: "", NULL);
    struct alike *group = g_hash_table_lookup(grouping->by_key, key);

    if (!group) {
        g_autoptr(GStrvBuilder) lines = g_strv_builder_new();

        add_lines(lines, "| ", result->out);
        add_lines(lines, "! ", result->err);
        group = g_new(struct alike, 1);
        *group = (struct alike){
            result->outcome,           g_utf8_make_valid(*site ? site : message, -1), NULL,
            g_strv_builder_end(lines), g_array_new(FALSE, FALSE, sizeof cell),        G_MAXUINT};
        g_hash_table_insert(grouping->by_key, g_steal_pointer(&key), group);
        g_ptr_array_add(grouping->groups, group);
    }
    g_array_append_val(group->cells, cell);
    if (cell < group->first) {
        group->first = cell;
        g_free(group->reproduce);
        group->reproduce = g_strdup(result->reproduce);
    }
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

static char *shorten(const char *line)
{
    g_autofree char *start =
        g_utf8_substring(line, 0, MIN(g_utf8_strlen(line, -1), SHOWN_CHARACTERS));
    g_autofree char *printable = details_one_line(start);

    return g_strconcat(printable, strlen(start) < strlen(line) ? "..." : "", NULL);
}

static unsigned spread_of(GHashTable *counts, const char *line)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(counts, line));
}

/* The number of groups whose output has each line. */
static GHashTable *count_lines(const GPtrArray *groups)
{
    GHashTable *counts = g_hash_table_new(g_str_hash, g_str_equal);

    for (unsigned i = 0; i < groups->len; i++) {
        g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

        for (char **line = ((struct alike *)groups->pdata[i])->lines; *line; line++)
            if (g_hash_table_add(seen, *line))
                g_hash_table_insert(counts, *line, GUINT_TO_POINTER(spread_of(counts, *line) + 1));
    }
    return counts;
}

/* The message, and of a long output the lines that the fewest other groups have. Among equals the
 * last win, since that is where errors are. */
static GPtrArray *describe_result(const struct alike *group, GHashTable *counts)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) message = g_strsplit(group->message, "\n", -1);
    unsigned count = g_strv_length(group->lines), shown = MIN(count, SHOWN_LINES);
    g_autofree guint8 *is_shown = g_malloc0(count + 1);

    for (char **line = message; *line; line++)
        g_ptr_array_add(lines, details_one_line(*line));
    for (unsigned round = 0; round < shown; round++) {
        unsigned best = 0, least = G_MAXUINT;

        for (unsigned i = 0; i < count; i++) {
            /* Stdout comes first in the list, and warnings must not crowd out all of it. */
            if (round == 0 && group->lines[i][0] != group->lines[0][0])
                break;
            if (!is_shown[i] && spread_of(counts, group->lines[i]) <= least) {
                least = spread_of(counts, group->lines[i]);
                best = i;
            }
        }
        is_shown[best] = TRUE;
    }
    for (unsigned i = 0; i < count; i++)
        if (is_shown[i])
            g_ptr_array_add(lines, shorten(group->lines[i]));
    if (shown < count)
        g_ptr_array_add(lines, g_strdup_printf("(and %u other line%s)", count - shown,
                                               count - shown == 1 ? "" : "s"));
    if (outcome_is_bad(group->outcome))
        g_ptr_array_add(lines, g_strconcat("reproduce: ", group->reproduce, NULL));
    return lines;
}

static void print_group(const struct grouping *grouping, const struct alike *group,
                        GHashTable *counts)
{
    g_autoptr(GPtrArray) cells = describe_cells(grouping, group);
    g_autoptr(GPtrArray) lines = describe_result(group, counts);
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

void grouping_print(struct grouping *grouping)
{
    GPtrArray *groups = grouping->groups;
    g_autoptr(GHashTable) counts = count_lines(groups);

    g_ptr_array_sort(groups, compare_groups);
    for (unsigned i = 0; i < groups->len; i++)
        print_group(grouping, groups->pdata[i], counts);
}
