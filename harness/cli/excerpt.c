/* Lines are compared masked, and shown as they were printed. */
#include "harness/cli/excerpt.h"

#include <string.h>

#include "reports/details.h"

enum { MARK = 2, SHOWN_LINES = 4, SHOWN_CHARACTERS = 160, HEAD = 50, BEFORE = 30, AFTER = 40 };

/* What some lines look like once they are masked. */
struct form {
    char *text;
    unsigned spread, last_output; /* how many outputs have it, and the last of them, from 1 */
    unsigned place;               /* among the sorted forms */
    gsize shared;                 /* the bytes that it starts with, like the one before it there */
};

struct excerpts {
    const struct mask *mask;
    GHashTable *by_line;
    GPtrArray *forms;
};

static void add_lines(GStrvBuilder *all, const char *mark, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text ?: "", "\n", -1);

    for (char **line = lines; *line; line++) {
        g_autofree char *marked = g_strconcat(mark, g_strchomp(*line), NULL);

        if (**line)
            g_strv_builder_add(all, marked);
    }
}

GStrv excerpt_lines(const char *out, const char *err)
{
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();

    add_lines(lines, "| ", out);
    add_lines(lines, "! ", err);
    return g_strv_builder_end(lines);
}

static void free_form(void *form)
{
    g_free(((struct form *)form)->text);
    g_free(form);
}

static struct form *form_of(struct excerpts *excerpts, GHashTable *by_text, char *line)
{
    struct form *form = g_hash_table_lookup(excerpts->by_line, line);

    if (form)
        return form;
    g_autofree char *masked = mask_apply(excerpts->mask, line + MARK);
    g_autofree char *text = g_strdup_printf("%.*s%s", MARK, line, masked);
    if (!(form = g_hash_table_lookup(by_text, text))) {
        form = g_new0(struct form, 1);
        form->text = g_steal_pointer(&text);
        g_hash_table_insert(by_text, form->text, form);
        g_ptr_array_add(excerpts->forms, form);
    }
    g_hash_table_insert(excerpts->by_line, line, form);
    return form;
}

static int compare_forms(const void *left, const void *right)
{
    return strcmp((*(struct form *const *)left)->text, (*(struct form *const *)right)->text);
}

static void sort_forms(GPtrArray *forms)
{
    g_ptr_array_sort(forms, compare_forms);
    for (unsigned i = 1; i < forms->len; i++) {
        struct form *form = forms->pdata[i], *before = forms->pdata[i - 1];

        form->place = i;
        while (form->text[form->shared] == before->text[form->shared])
            form->shared++;
    }
}

struct excerpts *excerpts_new(const struct mask *mask, const GStrv *outputs, unsigned count)
{
    struct excerpts *excerpts = g_new(struct excerpts, 1);
    g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);

    *excerpts = (struct excerpts){mask, g_hash_table_new(g_str_hash, g_str_equal),
                                  g_ptr_array_new_with_free_func(free_form)};
    for (unsigned i = 0; i < count; i++) {
        for (char **line = outputs[i]; *line; line++) {
            struct form *form = form_of(excerpts, by_text, *line);

            form->spread += form->last_output != i + 1;
            form->last_output = i + 1;
        }
    }
    sort_forms(excerpts->forms);
    return excerpts;
}

void excerpts_free(struct excerpts *excerpts)
{
    g_hash_table_unref(excerpts->by_line);
    g_ptr_array_unref(excerpts->forms);
    g_free(excerpts);
}

/* Where the other lines on one side of it first differ from this one. Those that start least like
 * it lie furthest off. */
static void add_forks(GArray *forks, const GPtrArray *forms, unsigned from, int step)
{
    gsize least = G_MAXSIZE;

    for (unsigned i = from; i < forms->len && least > MARK; i += step) {
        gsize shared = ((struct form *)forms->pdata[i])->shared;

        if (shared < least && shared > MARK)
            g_array_append_vals(forks, &(gsize){shared - MARK}, 1);
        least = MIN(least, shared);
    }
}

/* The start of a long line; and if other lines start alike, what lies around their differences. */
static char *shorten(const struct excerpts *excerpts, const char *line)
{
    const struct form *form = g_hash_table_lookup(excerpts->by_line, line);
    long length = g_utf8_strlen(line, -1), head = SHOWN_CHARACTERS;

    if (length <= SHOWN_CHARACTERS)
        return details_one_line(line);

    g_autoptr(GArray) forks = g_array_new(FALSE, FALSE, sizeof(gsize));
    g_autofree guint8 *is_shown = g_malloc0(length + AFTER);
    g_autoptr(GString) out = g_string_new(NULL);
    add_forks(forks, excerpts->forms, form->place, -1);
    add_forks(forks, excerpts->forms, form->place + 1, 1);
    mask_locate(excerpts->mask, line + MARK, (gsize *)forks->data, forks->len);
    for (unsigned i = 0; i < forks->len; i++) {
        long at = g_utf8_strlen(line, MARK + g_array_index(forks, gsize, i));

        memset(is_shown + MAX(at - BEFORE, 0), TRUE, MIN(at, BEFORE) + AFTER);
        head = at + AFTER > SHOWN_CHARACTERS ? HEAD : head;
    }
    memset(is_shown, TRUE, head);
    for (long i = 0; i < length; i++, line = g_utf8_next_char(line)) {
        if (is_shown[i])
            g_string_append_unichar(out, g_utf8_get_char(line));
        else if (is_shown[i - 1])
            g_string_append(out, "...");
    }
    return details_one_line(out->str);
}

/* A line that is ignored says least. */
static unsigned spread_of(const struct excerpts *excerpts, const char *line)
{
    const struct form *form = g_hash_table_lookup(excerpts->by_line, line);

    return form->text[MARK] ? form->spread : G_MAXUINT;
}

/* The lines that the fewest other outputs have. Among equals the last win, since that is where
 * errors are. */
void excerpts_choose(const struct excerpts *excerpts, GStrv output, GPtrArray *shown)
{
    unsigned count = g_strv_length(output), wanted = MIN(count, SHOWN_LINES);
    g_autofree guint8 *is_shown = g_malloc0(count + 1);

    for (unsigned round = 0; round < wanted; round++) {
        unsigned best = 0, least = G_MAXUINT;

        for (unsigned i = 0; i < count; i++) {
            /* Stdout comes first in the list, and warnings must not crowd out all of it. */
            if (round == 0 && output[i][0] != output[0][0])
                break;
            if (!is_shown[i] && spread_of(excerpts, output[i]) <= least) {
                least = spread_of(excerpts, output[i]);
                best = i;
            }
        }
        is_shown[best] = TRUE;
    }
    for (unsigned i = 0; i < count; i++)
        if (is_shown[i])
            g_ptr_array_add(shown, shorten(excerpts, output[i]));
    if (wanted < count)
        g_ptr_array_add(shown, g_strdup_printf("(and %u other line%s)", count - wanted,
                                               count - wanted == 1 ? "" : "s"));
}
