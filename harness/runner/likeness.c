/* Takes out of a result whatever an unrelated change would alter. */
#include "harness/runner/likeness.h"

#include <string.h>

#include "harness/judge/anchors.h"
#include "harness/judge/mask.h"

enum pattern {
    FOLDERS,
    LINES,
    NUMBERS,
    SWEPT_RULE,
    FRAME,
    PYTHON_FRAME,
    SYSTEM_FRAME,
    TRACEBACK_FRAME,
    EXCEPTION_CAUSE,
    INSTALLED,
    COMPLAINT,
    TOTALS,
    PATTERN_COUNT,
};

static const char *const patterns[PATTERN_COUNT] = {
    [FOLDERS] = "(?<![\\w.)/])/(?:[^/\\s'\":,]++/)++",
    [LINES] = ("(?<=\\w)\\.[a-zA-Z]\\w{0,4}\\K(?::\\d+)+|\\bline \\K\\d+|\\+0x[\\da-f]+|"
               "did not end within \\K.*"),
    /* In an output any number may be a line's, but for an error's own. */
    [NUMBERS] = "(?i:error|errno|code|status)[ :=(]{1,3}-?\\d+(*SKIP)(*FAIL)|\\b\\d\\w*|[-=_ ]{2,}",
    [SWEPT_RULE] = "^\\w+:error=\\w+:when=\\d+\\+?$",
    /* A compiler names its copies of a function f.isra.0 or f() [clone .cold]. */
    [FRAME] =
        "^(.*?)(?:\\.[a-z_]+(?:\\.\\d+)?| \\[clone [^]]*\\])* \\((.*?)(?::\\d+|\\+0x\\w+)\\)$",
    [PYTHON_FRAME] = "^\\(Python\\)$|^\\.\\.\\.$|(?:\\.(?:py\\w?|px\\w|ya?ml)|>):\\d+\\)$",
    /* These depend on the processor, and on whether libc has its debug information. */
    [SYSTEM_FRAME] =
        ("^(?:__|_dl_|(?:raise|abort|gsignal|pthread_kill) )|\\(malloc\\.c:|\\.S:\\d+\\)|"
         "\\((?:lib(?:c|pthread|stdc\\+\\+|gcc_s|[atl]san|ubsan)\\.so|libgpufault)"),
    [TRACEBACK_FRAME] = "  File \"(.*)\", line \\d+, in (.*)",
    [EXCEPTION_CAUSE] = "^([^\\s:]+) in (\\S+ \\(.*):\\d+\\)$",
    [INSTALLED] = "^<frozen |-packages/|/lib(?:64)?/python3|/gpufault/python/",
    [COMPLAINT] = "(?i)error|fail|exception|assert|fatal|abort|panic",
    [TOTALS] = "^=* ?\\d+ (?:failed|passed)\\b.* in \\S",
};

struct likener {
    GRegex *regexes[PATTERN_COUNT];
    GStringChunk *texts;
};

struct likener *likener_new(void)
{
    struct likener *likener = g_new(struct likener, 1);

    for (int i = 0; i < PATTERN_COUNT; i++)
        likener->regexes[i] = g_regex_new(patterns[i], G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    likener->texts = g_string_chunk_new(1 << 16);
    return likener;
}

void likener_free(struct likener *likener)
{
    for (int i = 0; i < PATTERN_COUNT; i++)
        g_regex_unref(likener->regexes[i]);
    g_string_chunk_free(likener->texts);
    g_free(likener);
}

/* Takes `text`. */
static const char *keep(struct likener *likener, char *text)
{
    const char *kept = g_string_chunk_insert_const(likener->texts, text);

    g_free(text);
    return kept;
}

static gboolean has(const struct likener *likener, enum pattern pattern, const char *text)
{
    return g_regex_match(likener->regexes[pattern], text, 0, NULL);
}

static char *without(const struct likener *likener, enum pattern pattern, const char *text)
{
    return g_regex_replace_literal(likener->regexes[pattern], text, -1, 0, "", 0, NULL)
               ?: g_strdup(text);
}

const char *likeness_without_folders(struct likener *likener, const char *text)
{
    return keep(likener, without(likener, FOLDERS, text));
}

char *likeness_without_numbers(const char *name)
{
    char *plain = g_strdup(name);

    for (char *at = plain; (at = strstr(at, ":when="));) {
        at += strlen(":when=");
        const char *rest = at + strspn(at, G_CSET_DIGITS);
        memmove(at, rest, strlen(rest) + 1);
    }
    return plain;
}

/* A command's name leaves out a flag that all its cases share, but `reproduce` has them all. */
static char *machine_of(const struct result *result)
{
    static const char *const later[] = {"--fault", "--timeout", "--allow", "--deny", "--", NULL};
    g_auto(GStrv) words = NULL;

    if (!g_shell_parse_argv(result->reproduce, NULL, &words, NULL) ||
        g_strcmp0(words[1], "run") != 0)
        return NULL;

    GString *flags = g_string_new(NULL);
    for (char **word = words + 2; *word && !g_strv_contains(later, *word); word++)
        g_string_append_printf(flags, " %s", **word == '/' ? strrchr(*word, '/') + 1 : *word);
    return g_string_free(flags, FALSE);
}

struct setting likeness_setting(struct likener *likener, const struct result *result,
                                const char *file, gboolean may_be_swept)
{
    g_auto(GStrv) faults = g_strsplit(result->faults, "\n", -1);
    g_autofree char *name = g_strdup(result->name);
    g_autofree char *machine = *file ? NULL : machine_of(result);
    unsigned count = g_strv_length(faults), swept = 0;

    for (; may_be_swept && swept < MIN(count, 2); swept++) {
        g_autofree char *end = g_strdup_printf("[%s]", faults[count - swept - 1]);

        if (!g_str_has_suffix(name, end) || !has(likener, SWEPT_RULE, faults[count - swept - 1]))
            break;
        name[strlen(name) - strlen(end)] = '\0';
    }

    g_autoptr(GString) own = g_string_new(machine);
    if (!machine)
        g_string_printf(own, "%s\n%s", name, result->gpu);
    for (unsigned i = 0; i < count - swept; i++)
        if (strcmp(faults[i], "none") != 0)
            g_string_append_printf(own, "\n%s", faults[i]);

    const char *parent =
        keep(likener, g_strjoin("\n", file, likeness_without_folders(likener, own->str), NULL));
    g_autofree char *rules = likeness_without_numbers(result->name + strlen(name));
    return (struct setting){parent, keep(likener, g_strconcat(parent, rules, NULL)), swept};
}

/* The command's own path may have spaces, which would end any other. */
static char *steady(const struct result *result, const char *text)
{
    g_autoptr(GString) named = g_string_new(text);
    g_auto(GStrv) words = NULL;

    if (!*result->file && g_shell_parse_argv(result->scenario, NULL, &words, NULL) &&
        strchr(words[0], '/'))
        g_string_replace(named, words[0], strrchr(words[0], '/') + 1, 0);
    return mask_usual(named->str);
}

/* Releases word a wrong answer differently, but not its parts. */
static char *verdict_of(struct likener *likener, const struct result *result, enum outcome outcome)
{
    const char *message = result->message, *rest = strstr(message, ": expected ");
    g_autofree char *verdict =
        rest && *result->actual
            ? g_strdup_printf("%.*s\n%s\n%s", (int)(rest - message), message, result->expected,
                              result->actual)
            : g_strndup(message,
                        outcome == OUTCOME_FAILED ? strlen(message) : strcspn(message, "\n"));
    g_autofree char *masked = steady(result, verdict);

    return without(likener, LINES, likeness_without_folders(likener, masked));
}

/* Adds its functions to `all`, and to `key` the innermost, unless that is Python's. */
static gboolean add_frames(struct likener *likener, const char *stack, GString *key, GString *all)
{
    g_auto(GStrv) frames = g_strsplit(stack, "\n", -1);
    gboolean has_python = FALSE, is_innermost = TRUE;

    for (char **frame = frames; *frame; frame++) {
        gboolean is_python = has(likener, PYTHON_FRAME, *frame);
        g_autoptr(GMatchInfo) match = NULL;

        if (!is_python && has(likener, SYSTEM_FRAME, *frame))
            continue;
        /* A native function's file is known only with debug information. */
        g_autofree char *name =
            g_regex_match(likener->regexes[FRAME], *frame, 0, &match)
                ? g_match_info_expand_references(
                      match, is_python || **frame == '?' ? "\\1 \\2" : "\\1", NULL)
                : without(likener, LINES, *frame);
        g_string_append_printf(all, "%s\n", name);
        g_string_append(key, is_innermost && !is_python ? name : "");
        has_python |= is_python;
        is_innermost = FALSE;
    }
    g_string_append_c(key, '\xff');
    g_string_append_c(all, '\xff');
    return has_python;
}

/* The output has these too, but only if it was not cut after the traceback. */
static void add_exception(struct likener *likener, const struct result *result,
                          struct likeness *likeness)
{
    g_autoptr(GMatchInfo) match = NULL;

    if (!g_regex_match(likener->regexes[EXCEPTION_CAUSE], result->cause, 0, &match))
        return;
    likeness->marks[MARK_EXCEPTION] =
        keep(likener, g_match_info_expand_references(match, "\\1 \\2", NULL));

    g_autofree char *start = g_match_info_expand_references(match, " \\1: ", NULL);
    g_autofree char *headline = g_strndup(result->message, strcspn(result->message, "\n"));
    const char *words = strstr(headline, start);
    /* Where a long one is cut depends on the paths in it. */
    if (!words || g_str_has_suffix(words, "..."))
        return;
    g_autofree char *masked = steady(result, words);
    likeness->marks[MARK_EXCEPTION_WORDS] =
        keep(likener, without(likener, NUMBERS, likeness_without_folders(likener, masked)));
}

struct likeness likeness_of(struct likener *likener, const struct result *result,
                            enum outcome outcome, const struct setting *setting)
{
    static const char *const kinds[] = {
        [MARK_STEP] = ANCHOR_STEP, [MARK_CRASH] = ANCHOR_CRASH, [MARK_CALL] = ANCHOR_CALL};
    g_autofree char *verdict = verdict_of(likener, result, outcome);
    g_auto(GStrv) anchors = g_strsplit(result->anchors, "\n", -1);
    /* Where a stack runs out is chance. A failure's stack is a traceback. */
    gboolean overflowed = strstr(verdict, "stack overflow") || strstr(verdict, "stack-overflow");
    const char *stack = overflowed || outcome == OUTCOME_FAILED ? "" : result->stack;
    GString *key = g_string_new(NULL), *functions = g_string_new(NULL);
    struct likeness likeness = {0};

    g_string_printf(key, "%s\xff%d\xff%s\xff", setting->whole, outcome, verdict);
    likeness.has_python |= add_frames(likener, stack, key, functions);
    likeness.has_python |= add_frames(likener, result->fault_stack, key, functions);
    likeness.key = keep(likener, g_string_free(key, FALSE));
    likeness.functions = keep(likener, g_string_free(functions, FALSE));
    for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++)
        for (char **anchor = anchors; *anchor; anchor++)
            if (g_str_has_prefix(*anchor, kinds[i]) && !(overflowed && i == MARK_CRASH))
                likeness.marks[i] = keep(likener, g_strdup(*anchor));
    add_exception(likener, result, &likeness);
    /* Without the failed call's stack, two calls that lead to one crash would look like one. */
    if (*result->fault_stack)
        likeness.place =
            keep(likener, g_strdup_printf("%u\xff%s\xff%s\xff%s", result->line, stack,
                                          result->fault_stack, overflowed ? "" : result->cause));
    return likeness;
}

gboolean likeness_lacks_frames(const struct likeness *old, const struct likeness *now)
{
    return !old->marks[MARK_STEP] && now->has_python;
}

gboolean likeness_agrees(const struct likeness *old, const struct likeness *now)
{
    for (int i = 0; i < MARK_COUNT; i++)
        if (old->marks[i] && now->marks[i] && old->marks[i] != now->marks[i])
            return FALSE;
    return old->key == now->key &&
           (old->functions == now->functions || likeness_lacks_frames(old, now));
}

/* A line that comes twice is two, as two tests may differ only in a number. */
static void add_counted(struct likener *likener, const char *text, GHashTable *counts,
                        GHashTable *lines)
{
    const char *plain = g_string_chunk_insert_const(likener->texts, text);
    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, plain)) + 1;

    g_hash_table_insert(counts, (char *)plain, GUINT_TO_POINTER(count));
    g_hash_table_add(lines, (char *)keep(likener, g_strdup_printf("%u %s", count, plain)));
}

static void add_line(struct likener *likener, const char *line, GHashTable *counts,
                     GHashTable *lines)
{
    g_autofree char *plain = without(likener, NUMBERS, likeness_without_folders(likener, line));

    add_counted(likener, g_strstrip(plain), counts, lines);
}

static void add_text(struct likener *likener, const struct result *result, const char *text,
                     gboolean only_complaints, gboolean with_last, GHashTable *lines)
{
    /* The first line of an output that was cut is a stump. */
    gboolean is_cut = strlen(text) + 4 > RESULTS_MAX_OUTPUT;
    g_autofree char *masked = steady(result, is_cut ? strchr(text, '\n') ?: text : text);
    g_auto(GStrv) all = g_strsplit(g_strchomp(masked), "\n", -1);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    const char *raiser = NULL; /* the user's last line of code in a traceback */

    for (char **line = all; *line; line++) {
        g_autoptr(GMatchInfo) match = NULL;

        if (g_regex_match(likener->regexes[TRACEBACK_FRAME], *line, 0, &match)) {
            g_autofree char *file = g_match_info_fetch(match, 1);
            g_autofree char *function = g_match_info_fetch(match, 2);
            g_autofree char *frame = g_strjoin(" ", strrchr(file, '/') ?: file, function, NULL);
            gboolean has_code = line[1] && strstr(line[1], "    ");

            if (!has(likener, INSTALLED, file)) {
                add_line(likener, frame + (*frame == '/'), counts, lines);
                raiser = has_code ? line[1] : NULL;
            }
            if (has_code && only_complaints)
                line++;
        } else if (!only_complaints ||
                   ((has(likener, COMPLAINT, *line) || (with_last && !line[1])) &&
                    !has(likener, TOTALS, *line))) {
            add_line(likener, *line, counts, lines);
        }
    }
    if (raiser && only_complaints)
        add_line(likener, raiser, counts, lines);
}

/* What else went wrong in a case that is named after its first crash. */
static void add_later(struct likener *likener, const struct result *result, GHashTable *lines)
{
    g_auto(GStrv) anchors = g_strsplit(result->anchors, "\n", -1);
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    const char *also = strstr(result->message, "\nalso: ");

    for (char **anchor = anchors; *anchor; anchor++)
        if (g_str_has_prefix(*anchor, ANCHOR_LATER))
            add_counted(likener, *anchor, counts, lines);
    if (!also)
        return;
    g_autofree char *masked = steady(result, also);
    g_autofree char *plain = without(likener, LINES, likeness_without_folders(likener, masked));
    add_counted(likener, plain, counts, lines);
}

void likeness_add_symptoms(struct likener *likener, const struct result *result,
                           enum outcome outcome, gboolean only_complaints, GHashTable *lines)
{
    if (outcome == OUTCOME_CRASHED)
        add_later(likener, result, lines);
    /* An exit status or a wrong answer has many causes, which only the output tells apart. */
    if (outcome != OUTCOME_FAILED && (outcome != OUTCOME_CRASHED || *result->stack))
        return;
    add_text(likener, result, result->stack, only_complaints, FALSE, lines);
    add_text(likener, result, result->err, only_complaints, TRUE, lines);
    add_text(likener, result, result->out, only_complaints, !*result->err, lines);
}
