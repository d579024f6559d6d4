/* Finds clocks, durations, process ids, addresses and temporary names in text. A number that may be
 * an answer must stay, so a rule needs a shape or a word that leaves no doubt. */
#include "harness/judge/mask.h"

#include <string.h>
#include <time.h>

enum mark { KEPT, TIME, PID, ADDRESS, NAME, DROPPED };

static const char *const placeholders[] = {
    [TIME] = "<time>", [PID] = "<pid>", [ADDRESS] = "<address>", [NAME] = "<name>", [DROPPED] = ""};

/* clang-format off */

/* Starts a rule that does not hold shortly after one of these words. */
#define NOT_AFTER(words) "(?i:" words ")[^\\n\\d]{0,40}+[\\d.:]{0,20}+(*SKIP)(*FAIL)|"
#define SETTING                                                                                    \
    "time[ d_-]{0,2}out|limit|budget|deadline|interval|period|delay|watchdog|slice|retry|max|"     \
    "estimat|predict|expect|project|theoretic|modell?ed|roofline|ideal"
#define NOT_A_SETTING NOT_AFTER(SETTING)
#define IS "[\"']?(?: is)? ?[=:#]? ?"
#define CLOCK "[0-2]?\\d:[0-5]\\d:[0-6]\\d"
#define FRACTION "[.,]\\d{2,9}"
#define MONTH "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
#define DAY "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?"
#define NUMBER "(?<![\\w.])\\d{1,12}(?:\\.\\d{1,20})?(?:e-\\d\\d?)?"
#define UNIT " ?(?:(?:[mun]|\xc2\xb5|\xce\xbc)?s|m?secs?|(?:milli|micro|nano)?seconds?)(?![\\w/])"
#define BAR "\\[([\\d:]{5,9}(?:<[\\d:?]{1,9})?, {1,5}[\\d.?]{1,12} ?[\\w/]{3,24})(?=[],])"
#define HEX "[0-9a-f]"
#define IN_TEMPORARY "(?:/tmp|/dev/shm|@TMPDIR@)/"
/* Six characters that somebody chose: ampere, Hopper, NVIDIA, gfx90a, H100x8. */
#define CHOSEN                                                                                     \
    "(?:[A-Za-z][a-z]{5}|[A-Z]{6}|(?:[a-z]{1,4}|[A-Z]{1,4})\\d{2,5}[a-z]?|"                        \
    "(?:[A-Z]{0,2}|[a-z]{1,2})\\d{3}[A-Za-z\\d]{0,3}|[Ss][Mm]\\d\\d[a-z\\d]{2})(?![A-Za-z\\d])"

/* What a rule's groups capture is masked. No repeat is unbounded, so time is linear. @NOW@ is the
 * first five digits of the seconds since 1970, within a day or so. */
static const struct rule {
    enum mark mark;
    const char *pattern;
} rules[] = {
    /* A date without a time of day may be a release's. */
    {TIME, "(?<![\\d:.])((?:\\d{4}[-/]\\d\\d[-/]\\d\\d|\\d\\d[-/]\\d\\d(?:[-/]\\d{2,4})?)[T _]"
           CLOCK "(?:[.,]\\d{1,9})?(?: [AP]M)?)"},
    {TIME, "\\b(" DAY "(?:" MONTH " {1,2}\\d\\d?|\\d\\d? " MONTH " \\d{4}) " CLOCK "(?: [AP]M)?)"},
    {TIME, "(?<!\\d)(20\\d\\d-?[01]\\d-?[0-3]\\d[T_-][0-2]\\d-?[0-5]\\d-?[0-6]\\d)(?!\\d)"},
    /* 00:18:00 and 00:18:00.0 are PCI addresses. */
    {TIME, NOT_AFTER("pci|bus|bdf") NOT_A_SETTING
           "(?<![\\w:.])(" CLOCK FRACTION "|(?!00:\\d\\d:00)(?=\\d\\d)" CLOCK ")(?![:.]?\\w)"},
    /* glog, absl and PyTorch, with the thread's id */
    {TIME, "[IWEFV](\\d{3,4}(?:\\d{4})? \\d\\d:\\d\\d:\\d{2,10}\\.\\d{6,9}"
           "(?: {1,8}\\d{1,20}(?= \\S{1,200}:\\d{1,6}\\]))?)"},
    {TIME, "(?<![\\w.])(@NOW@\\d{5}(?:\\.(?!0{1,9}\\b)\\d{1,9}|\\d{6}|\\d{9}))(?![\\w])"},
    {TIME, "(?i:time|stamp|\\bts|\\bt|now|\\bat|created)" IS "(@NOW@\\d{5}(?:\\d{3})?)\\b"},

    {TIME, NOT_A_SETTING
           "(?i:took|elapsed|spent|duration|latency|(?<![a-z])(?:run|wall|up)?time[ds]?(?![a-z]))"
           "(?![^\\n\\d]{0,40}(?i:" SETTING "))[^\\n\\d]{0,40}?( {0,12}" NUMBER UNIT ")"},
    {TIME, NOT_A_SETTING
           "(?i:[a-z]ed|done|\\bran|built|complete|ready)\\b[^\\n]{0,80}? in (" NUMBER UNIT ")|"
           "\\b(?:in|after) ((?=\\d{1,12}\\.)" NUMBER UNIT ")"},
    {TIME, NOT_A_SETTING "(?i:elapsed)[a-z_ ()]{0,12}" IS "(" NUMBER "|" CLOCK ")(?=[,;)}\\]]|$)|"
           "(?i:took|duration|(?<![a-z])time)(?:_[mun]?s)?" IS
           "((?=\\d{1,12}\\.\\d{3})" NUMBER ")(?=[,;)}\\]]|$)"},
    {TIME, "(" NUMBER UNIT ") (?:elapsed|(?:call|setup|teardown) {2})"},
    /* The test runners of Google, Go and CMake, pytest's last line, and the shell's `time` */
    {TIME, "^(?:\\[[ A-Z=-]{10}\\]|--- [A-Z]{4}:) [^\\n]{1,300}"
           "\\(([\\d.]{1,12} ?m?s)(?: total)?\\)$"},
    {TIME, "(?:Passed|Failed)( {1,8}\\d{1,6}\\.\\d\\d) sec$"},
    {TIME, "^(={1,200} )?\\d{1,9} [a-z][^\\n]{1,200} in (\\d{1,9}\\.\\d\\ds(?: \\(" CLOCK "\\))?"
           "(?: ={1,200})?)$"},
    {TIME, "^(?:real|user|sys)\\s(\\d{1,6}m\\d\\d?[.,]\\d{3}s|\\d{1,6}\\.\\d\\d)$"},
    {TIME, NOT_A_SETTING
           "(" NUMBER " ?(?:(?:it|tok|tokens|samples|steps)/s(?:ec)?|m?s/(?:it|step)))\\b"},
    /* tqdm, which also draws its bar more often in a slower run, and pads it to hide the last */
    {TIME, BAR},
    {DROPPED, "(\\r(?:[^\\r\\n]{0,300}" BAR "[^\\r\\n]{0,300}+| {1,300}+))(?=\\r[^\\n]|\\r\\z)"},
    {DROPPED, "(?:/s|s/it)(?:, [^]\\r\\n]{1,300})?\\]( {1,80})$"},

    /* Beside a VID, a PID is a product's. A small number may be a rank, or an index in a grid. */
    {PID, "(?i:\\bvid\\b[^\\n]{0,20}pid)(*SKIP)(*FAIL)|"
          "(?i:(?<![a-z])p?pid)" IS "\\(?( {0,8}[1-9]\\d{1,19})\\b(?![.,]\\d)"},
    {PID, "(?i:(?<![a-z])(?:process|thread)[ _]?id)" IS
          "\\(?( {0,8}[1-9]\\d{2,19})\\b(?![.,]\\d)"},
    {PID, "==(\\d{1,7})==|/proc/(\\d{1,7})/|\\btid" IS "(\\d{3,7})\\b"},
    {PID, ":(\\d{1,7}:\\d{1,7}) \\[\\d{1,2}\\] (?:\\S{1,200} )?NCCL "},

    /* Where Linux puts heaps, libraries and stacks on x86-64 and on AArch64 */
    {ADDRESS, "\\b(0x(?:0000)?(?!.f{11}|.{3}0{9})"
              "(?:[5-7]" HEX "{3}|aaa[ab]|f{3}[c-f])" HEX "{8})\\b"},
    {ADDRESS, " at (0x" HEX "{5,16})[>,;]"},
    {ADDRESS, "(?:\\b(?:pc|bp|sp|on address|unknown address)|#\\d{1,3}) "
              "(0x(?!0{8})" HEX "{6,16})\\b"},
    {ADDRESS, "(?i:thread|ident|started|daemon|ptr|pointer|address)(?:\\(\\))?" IS
              "((?:9\\d|1[2-4]\\d|28\\d)\\d{12})\\b"},

    /* Python's tempfile, mktemp, gpufault, pytest, nvcc and gcc; and then any mkstemp() */
    {NAME, "/(?:tmp|pymp-|torchelastic_)(?![a-z_]{0,8}(?:sm_?|gfx)\\d\\d)"
           "([a-z\\d_]{8})(?![a-z\\d])"},
    {NAME, "/(?:tmp\\.([A-Za-z\\d]{10})|gpufault-([A-Za-z\\d]{6}))(?![\\w-])"},
    {NAME, "/pytest-(\\d{1,9})/|\\btmpxft_(" HEX "{8})_|"
           IN_TEMPORARY "cc([A-Za-z\\d]{6})\\.[a-z]"},
    {NAME, IN_TEMPORARY
           "(?:[\\w.-]{0,40}[._-]|file|te?mp)(?!" CHOSEN ")([A-Za-z\\d]{6})(?![\\w-])"},
};

/* clang-format on */

struct mask {
    GPtrArray *regexes; /* one for each rule, and then the user's */
};

static GRegex *compile_rule(const struct rule *rule)
{
    const char *temporary = g_get_tmp_dir();
    gsize length = strlen(temporary);
    long now = time(NULL) / 100000;
    g_autofree char *days = g_strdup_printf("(?:%ld|%ld|%ld)", now - 1, now, now + 1);
    g_autoptr(GString) folder = g_string_new("/tmp");
    g_autoptr(GString) pattern = g_string_new(rule->pattern);

    while (length && temporary[length - 1] == '/')
        length--;
    if (length && length < 256)
        g_string_truncate(folder, 0);
    for (gsize i = 0; length < 256 && i < length; i++)
        g_string_append_printf(folder, "\\x%02x", (guint8)temporary[i]);
    g_string_replace(pattern, "@NOW@", days, 0);
    g_string_replace(pattern, "@TMPDIR@", folder->str, 0);
    return g_regex_new(pattern->str,
                       G_REGEX_RAW | G_REGEX_MULTILINE | G_REGEX_NEWLINE_LF | G_REGEX_OPTIMIZE, 0,
                       NULL);
}

struct mask *mask_new(const char *const *ignore_regexes, GError **error)
{
    g_autoptr(Mask) mask = g_new(struct mask, 1);

    mask->regexes = g_ptr_array_new_with_free_func((GDestroyNotify)g_regex_unref);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        g_ptr_array_add(mask->regexes, compile_rule(&rules[i]));
    for (; ignore_regexes && *ignore_regexes; ignore_regexes++) {
        g_autofree char *pattern = g_utf8_make_valid(*ignore_regexes, -1);
        GRegex *regex = g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_OPTIMIZE, 0, error);

        if (!regex)
            return NULL;
        g_ptr_array_add(mask->regexes, regex);
    }
    return g_steal_pointer(&mask);
}

void mask_free(struct mask *mask)
{
    if (mask)
        g_ptr_array_unref(mask->regexes);
    g_free(mask);
}

/* A regex that gives up, as one may that backtracks without end, leaves the rest as it is. */
static void mark_matches(const GRegex *regex, const struct rule *rule, const char *text,
                         gsize length, guint8 *marks)
{
    g_autoptr(GMatchInfo) match = NULL;

    g_regex_match_full(regex, text, length, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int groups = rule ? g_match_info_get_match_count(match) : 1, start, end;

        for (int group = rule ? 1 : 0; group < groups; group++)
            if (g_match_info_fetch_pos(match, group, &start, &end) && start >= 0)
                for (int i = start; i < end; i++)
                    marks[i] = MAX(marks[i], rule ? rule->mark : DROPPED);
    }
}

/* Returns how many bytes it took: all, unless `out` has passed `limit`. */
static gsize append_line(GString *out, const char *line, const guint8 *marks, gsize length,
                         gsize limit)
{
    gsize start = out->len;
    gboolean has_dropped = FALSE, is_blank = TRUE;

    for (gsize i = 0; i < length; i++) {
        if (marks[i] == KEPT)
            g_string_append_c(out, line[i]);
        else if (!i || marks[i] != marks[i - 1])
            g_string_append(out, placeholders[marks[i]]);
        if (out->len > limit)
            return i;
        has_dropped |= marks[i] == DROPPED;
        is_blank &= marks[i] == DROPPED || (marks[i] == KEPT && g_ascii_isspace(line[i]));
    }
    if (has_dropped && is_blank)
        g_string_truncate(out, start);
    return length;
}

static guint8 *mark_all(const struct mask *mask, const char *text, gsize length)
{
    guint8 *marks = g_malloc0(length + 1);

    for (unsigned i = 0; i < mask->regexes->len; i++)
        mark_matches(mask->regexes->pdata[i], i < G_N_ELEMENTS(rules) ? &rules[i] : NULL, text,
                     length, marks);
    return marks;
}

char *mask_apply(const struct mask *mask, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ?: "", -1);
    gsize length = strlen(valid);
    g_autofree guint8 *marks = mark_all(mask, valid, length);
    GString *out = g_string_sized_new(length);

    for (gsize start = 0, end; start < length; start = end) {
        end = MIN(length, (gsize)(strchrnul(valid + start, '\n') - valid) + 1);
        append_line(out, valid + start, marks + start, end - start, G_MAXSIZE);
    }
    return g_string_free(out, FALSE);
}

char *mask_usual(const char *text)
{
    static struct mask *usual;

    usual = usual ?: mask_new(NULL, NULL);
    return mask_apply(usual, text);
}

void mask_locate(const struct mask *mask, const char *line, gsize *offsets, unsigned count)
{
    gsize length = strlen(line);
    g_autofree guint8 *marks = mark_all(mask, line, length);
    g_autoptr(GString) out = g_string_new(NULL);

    for (unsigned i = 0; i < count; i++)
        offsets[i] = append_line(g_string_truncate(out, 0), line, marks, length, offsets[i]);
}
