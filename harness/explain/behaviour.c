/* Tells one failure from another by its ending, its place and its last words. Those words may quote
 * the machine, so they are compared without its name and figures. */
#include "harness/explain/behaviour.h"

#include <string.h>

/* A line's number and an error's are no figures of the machine. */
#define FIGURE                                                                                     \
    "(?i)(?:\\b(?:line|err(?:or|no)?|code|status|signal)\\b[ :=(#]{0,3}-?|\\.[a-z]{1,3}:)\\d+"     \
    "(*SKIP)(*FAIL)|(?:GPU|MIG)-[-0-9a-f]{16,}| *\\d(?:\\w|[.,:]\\d|:[a-z]+[-+])*"                 \
    "(?: (?:[KMGT]i?B|bytes)\\b)?"
#define TROUBLE "(?i)error|fail|fatal|assert|exception|panic|cannot|unsupported"

static void hide_names(GString *text, const struct world_machine *machine)
{
    enum { SHORTEST = 3 };

    /* A MIG instance comes after its GPU, and its name starts with the GPU's. */
    for (unsigned i = machine ? machine->device_count : 0; i--;) {
        g_autofree char *name = g_utf8_make_valid(machine->devices[i].name, -1);

        if (strlen(name) >= SHORTEST && !strchr(name, '\n'))
            g_string_replace(text, name, "<gpu>", 0);
    }
}

char *behaviour_view(const char *text, enum view view, const struct world_machine *machine,
                     const struct world_machine *other)
{
    g_autoptr(GRegex) figure =
        g_regex_new(view == VIEW_GENERAL ? FIGURE : "(?m)^(?!.*<gpu>).+(*SKIP)(*FAIL)|" FIGURE,
                    G_REGEX_NEWLINE_LF, 0, NULL);
    g_autoptr(GString) nameless = g_string_new(text);

    hide_names(nameless, machine);
    hide_names(nameless, other);
    if (view == VIEW_NAMELESS)
        return g_strdup(nameless->str);
    return g_regex_replace_literal(figure, nameless->str, -1, 0, "#", 0, NULL)
               ?: g_strdup(nameless->str);
}

char *behaviour_line(const char *text, unsigned number)
{
    for (; number && strchr(text, '\n'); number--)
        text = strchr(text, '\n') + 1;
    return g_strndup(text, strcspn(text, "\n"));
}

static gboolean has_line(const char *text, const char *line)
{
    size_t length = strlen(line);

    for (const char *at = text; length && (at = strstr(at, line)); at++)
        if ((at == text || at[-1] == '\n') && (!at[length] || at[length] == '\n'))
            return TRUE;
    return FALSE;
}

GStrv behaviour_own_lines(const struct stream *own, const struct stream *other, enum view view)
{
    g_auto(GStrv) lines = g_strsplit(own->masked, "\n", -1);
    g_auto(GStrv) viewed = g_strsplit(own->views[view], "\n", -1);
    g_autoptr(GStrvBuilder) new = g_strv_builder_new();

    for (unsigned i = 0; lines[i] && viewed[i]; i++)
        if (*lines[i] && !has_line(other->masked, lines[i]) &&
            !has_line(other->views[view], viewed[i]))
            g_strv_builder_add(new, lines[i]);
    return g_strv_builder_end(new);
}

static gboolean prints(const struct run *run, const char *line)
{
    return has_line(run->err.views[VIEW_GENERAL], line) ||
           has_line(run->out.views[VIEW_GENERAL], line) ||
           has_line(run->message.views[VIEW_GENERAL], line);
}

static gboolean is_innocent(const char *line, const GPtrArray *seen)
{
    for (unsigned i = 0; i < seen->len; i++) {
        const struct run *run = seen->pdata[i];

        if (run->outcome == OUTCOME_PASSED && prints(run, line))
            return TRUE;
    }
    return !line[strspn(line, " \t\r")];
}

static gboolean find_exception(struct behaviour *behaviour, const GPtrArray *seen)
{
    const struct stream *err = &behaviour->model->err;
    g_auto(GStrv) lines = g_strsplit(err->views[VIEW_GENERAL], "\n", -1);

    for (unsigned frame = g_strv_length(lines); frame--;) {
        unsigned last = frame;

        if (!g_str_has_prefix(lines[frame], "  File \""))
            continue;
        while (lines[last] && *lines[last] == ' ')
            last++;
        if (!lines[last] || is_innocent(lines[last], seen))
            continue;
        behaviour->words = (struct symptom){err, last};
        behaviour->place = (struct symptom){err, frame};
        return TRUE;
    }
    return FALSE;
}

/* The last line may only say "giving up", so the last that names trouble counts too. */
static gboolean find_last_words(struct behaviour *behaviour, const struct stream *stream,
                                const GPtrArray *seen)
{
    g_auto(GStrv) lines = g_strsplit(stream->views[VIEW_GENERAL], "\n", -1);

    for (unsigned i = g_strv_length(lines); i--;) {
        if (is_innocent(lines[i], seen) || g_regex_match_simple("(?i)warn", lines[i], 0, 0))
            continue;
        if (!behaviour->place.stream)
            behaviour->words = behaviour->place = (struct symptom){stream, i};
        if (g_regex_match_simple(TROUBLE, lines[i], 0, 0)) {
            behaviour->words = (struct symptom){stream, i};
            break;
        }
    }
    return behaviour->words.stream != NULL;
}

static gboolean is_same_stream(const struct stream *a, const struct stream *b, enum view view)
{
    return strcmp(a->masked, b->masked) == 0 || strcmp(a->views[view], b->views[view]) == 0;
}

static gboolean is_same_output(const struct run *a, const struct run *b, enum view view)
{
    return strcmp(a->ending, b->ending) == 0 && is_same_stream(&a->out, &b->out, view) &&
           is_same_stream(&a->err, &b->err, view);
}

struct behaviour behaviour_of(const struct run *model, const struct run *other,
                              const GPtrArray *seen)
{
    struct behaviour behaviour = {BEHAVIOUR_FAILURE, .model = model, .view = VIEW_BANNERLESS};

    /* A figure beside the name may be an answer, and is one if nothing else differs. */
    if (other && is_same_output(model, other, VIEW_BANNERLESS))
        behaviour.view = VIEW_NAMELESS;
    if (model->outcome == OUTCOME_PASSED)
        behaviour.kind =
            other && other->outcome != OUTCOME_PASSED ? BEHAVIOUR_PASS : BEHAVIOUR_OUTPUT;
    else if (model->outcome == OUTCOME_ERROR)
        behaviour.words = (struct symptom){&model->message, 0};
    /* What a program printed before it hung or crashed seldom says why, unless it aborts. */
    else if (model->outcome != OUTCOME_HUNG &&
             (model->outcome != OUTCOME_CRASHED || strcmp(model->ending, "SIGABRT") == 0) &&
             !find_exception(&behaviour, seen) && !find_last_words(&behaviour, &model->err, seen))
        find_last_words(&behaviour, &model->out, seen);
    return behaviour;
}

static gboolean shows(const struct run *run, struct symptom symptom)
{
    g_autofree char *line =
        symptom.stream ? behaviour_line(symptom.stream->views[VIEW_GENERAL], symptom.line) : NULL;

    return !line || !*line || prints(run, line);
}

gboolean behaviour_matches(const struct behaviour *behaviour, const struct run *run)
{
    const struct run *model = behaviour->model;

    if (!run || run->outcome != model->outcome)
        return FALSE;
    if (behaviour->kind == BEHAVIOUR_PASS)
        return TRUE;
    if (strcmp(run->ending, model->ending) != 0)
        return FALSE;
    if (behaviour->kind == BEHAVIOUR_OUTPUT)
        return is_same_output(run, model, behaviour->view);
    return strcmp(run->cause, model->cause) == 0 && shows(run, behaviour->words) &&
           shows(run, behaviour->place);
}
