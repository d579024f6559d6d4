/* One `run` step, which expects what the command does on the machine where it works. */
#include "harness/explain/regression.h"

#include <string.h>

#include "harness/machine/fields.h"

static void append_text(GString *out, const char *text)
{
    g_autoptr(GString) literal = g_string_new(text);
    gboolean is_plain =
        g_regex_match_simple(
            "^(?!(null|true|false|yes|no|on|off)\\z)[a-z./][\\w./+=-]*(:[\\w./+=-]+)*\\z", text,
            G_REGEX_CASELESS | G_REGEX_RAW, 0) &&
        g_str_is_ascii(text) && (*text != '.' || text[1] == '/');

    g_string_replace(literal, "${{", "${{ '${{' }}", 0);
    g_string_append(out, is_plain ? "" : "\"");
    for (const char *at = literal->str; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);

        if (character == '"' || character == '\\' || character == '\n')
            g_string_append_printf(out, "\\%c", character == '\n' ? 'n' : (char)character);
        else if (character == ' ' ||
                 (g_unichar_isgraph(character) && !g_unichar_isspace(character)))
            g_string_append_unichar(out, character);
        else
            g_string_append_printf(out, "\\U%08x", character);
    }
    g_string_append(out, is_plain ? "" : "\"");
}

/* Fails for a text that YAML cannot hold. */
static gboolean append_key(GString *out, const char *key, const char *const *texts,
                           gboolean is_list)
{
    if (!texts || !*texts)
        return TRUE;
    g_string_append_printf(out, "%s: %s", key, is_list ? "[" : "");
    for (const char *const *text = texts; *text; text++) {
        if (!g_utf8_validate(*text, -1, NULL))
            return FALSE;
        append_text(g_string_append(out, text == texts ? "" : ", "), *text);
    }
    g_string_append(out, is_list ? "]\n" : "\n");
    return TRUE;
}

static gboolean append_value(GString *out, const char *key, const char *text)
{
    return append_key(out, key, (const char *[]){text, NULL}, FALSE);
}

static void append_findings(GString *out, const char *key, unsigned bits)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();

    for (unsigned bit = ALLOW_UNFIRED_RULE; bit <= ALLOW_NOT_MODELLED; bit <<= 1)
        if (bits & bit)
            g_ptr_array_add(names, (char *)allow_name(bit));
    g_ptr_array_add(names, NULL);
    append_key(out, key, (const char *const *)names->pdata, TRUE);
}

static void append_options(GString *out, const struct inquiry *inquiry, const struct run *bad,
                           const struct run *good)
{
    unsigned allowed = inquiry->runner.allow;
    char seconds[G_ASCII_DTOSTR_BUF_SIZE];

    append_findings(out, "deny",
                    (allowed & DENY_SKIPPED_KERNEL ? ALLOW_SKIPPED_KERNEL : 0) |
                        (allowed & DENY_NOT_MODELLED ? ALLOW_NOT_MODELLED : 0));
    /* What only warns of a command fails a scenario. */
    if (strstr(good->warnings, "skipped-kernel: ") || strstr(bad->warnings, "skipped-kernel: "))
        allowed |= ALLOW_SKIPPED_KERNEL;
    append_findings(out, "allow", allowed | (bad->unfired_rules ? ALLOW_UNFIRED_RULE : 0));
    if (inquiry->runner.timeout != RUNNER_DEFAULT_TIMEOUT)
        g_string_append_printf(
            out, "timeout: %s\n",
            g_ascii_formatd(seconds, sizeof seconds, "%g", inquiry->runner.timeout));
}

/* A regex for a line, which leaves open each word that the mask changes. */
static char *pattern_of(const struct mask *mask, const char *line)
{
    g_autofree char *masked = mask_apply(mask, line);
    g_auto(GStrv) words = g_strsplit(line, " ", -1), kept = g_strsplit(masked, " ", -1);
    GString *pattern = g_string_new("^");

    for (char **word = words; *word; word++) {
        g_autofree char *escaped = g_regex_escape_string(*word, -1);
        gboolean is_open = g_str_has_suffix(pattern->str, ".*");

        if (g_strv_contains((const char *const *)kept, *word))
            g_string_append_printf(pattern, "%s%s", word == words ? "" : " ", escaped);
        else if (!is_open)
            g_string_append(pattern, word == words ? ".*" : " .*");
    }
    return g_string_free(g_string_append_c(pattern, '$'), FALSE);
}

/* For a line that `has` has and `lacks` lacks, or NULL. */
static char *find_pattern(const struct mask *mask, const char *has, const char *lacks)
{
    g_autofree char *valid = g_utf8_make_valid(has, -1), *other = g_utf8_make_valid(lacks, -1);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);

    /* Results come after banners, and the first line of a long output has been cut. */
    for (unsigned i = g_strv_length(lines); i-- > (strlen(has) >= RESULTS_MAX_OUTPUT);) {
        g_autofree char *pattern = pattern_of(mask, lines[i]);

        if (*lines[i] && g_regex_match_simple(pattern, valid, G_REGEX_MULTILINE, 0) &&
            !g_regex_match_simple(pattern, other, G_REGEX_MULTILINE, 0))
            return g_steal_pointer(&pattern);
    }
    return NULL;
}

static gboolean append_stream(GString *out, const char *key, const struct mask *mask,
                              const struct stream *bad, const struct stream *good)
{
    g_autofree char *wanted = find_pattern(mask, good->raw, bad->raw);
    g_autofree char *unwanted = wanted ? NULL : find_pattern(mask, bad->raw, good->raw);
    g_autofree char *regex = wanted ? g_strconcat("(?m)", wanted, NULL)
                                    : g_strconcat("(?m)\\A(?![\\s\\S]*", unwanted, ")", NULL);

    return (wanted || unwanted) && append_value(out, key, regex);
}

static gboolean append_expectations(GString *out, const struct inquiry *inquiry,
                                    const struct run *bad, const struct run *good)
{
    g_autofree char *described = exit_set_describe(&inquiry->exit);
    g_autoptr(GString) endings = g_string_new(described);
    gboolean is_other_ending =
        bad->outcome == OUTCOME_PASSED && strcmp(bad->ending, good->ending) != 0;

    g_string_replace(endings, " or ", ", ", 0);
    g_string_replace(endings, "any status", "any", 0);
    if (is_other_ending)
        g_string_assign(endings,
                        *good->ending ? (strrchr(good->ending, ' ') ?: good->ending) : "0");
    if (strcmp(endings->str, "0") != 0)
        g_string_append_printf(out, "    exit: [%s]\n", g_strchug(endings->str));
    return bad->outcome != OUTCOME_PASSED || is_other_ending ||
           append_stream(out, "    stdout", inquiry->mask, &bad->out, &good->out) ||
           append_stream(out, "    stderr", inquiry->mask, &bad->err, &good->err);
}

/* A script says more than its interpreter. */
static const char *program_of(const char *const *argv)
{
    for (const char *const *word = argv; *word; word++)
        if (g_regex_match_simple("^\\S+\\.py$", *word, G_REGEX_RAW, 0))
            return *word;
    return argv[0];
}

char *regression_scenario(const struct inquiry *inquiry, const struct run *bad,
                          const struct run *good, const char *cause, GError **error)
{
    const struct machine_spec *spec = &bad->recipe.spec;
    g_autofree char *program = g_filename_display_basename(program_of(inquiry->argv));
    g_autofree char *name = g_strdup_printf("%s works with %s", program, cause);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(Suite) suite = suite_new();
    gboolean is_text = append_value(out, "name", name);

    for (unsigned i = 0; i < MACHINE_KEYS; i++)
        is_text &= append_value(out, machine_keys[i].key, MACHINE_VALUE(spec, i));
    for (unsigned i = 0; i < MACHINE_SWITCHES; i++)
        if (MACHINE_SWITCH(spec, i))
            g_string_append_printf(out, "%s: true\n", machine_switches[i].key);
    is_text &= append_key(out, "fault", bad->recipe.faults, TRUE);
    append_options(out, inquiry, bad, good);
    if (!append_key(out, "steps:\n  - run", inquiry->argv, TRUE) || !is_text)
        fields_fail(error, "YAML cannot hold the command's bytes");
    else if (!append_expectations(out, inquiry, bad, good))
        fields_fail(error, "no one line tells the two outputs apart");
    else if (suite_add_text(suite, "scenario.yaml", out->str, out->len, error))
        return g_strdup(out->str);
    return NULL;
}
