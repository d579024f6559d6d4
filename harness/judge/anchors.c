/* Hashes the text of lines. The text itself stays out of reports, which are shared. */
#include "harness/judge/anchors.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add(struct trial *trial, const char *kind, const char *text)
{
    g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);

    trial_append(trial, &trial->result.anchors, trial_printf(trial, "%s%.12s", kind, hash));
}

/* A line of C or Python, without its spaces and its comment. */
static char *code_of(const char *line)
{
    GString *code = g_string_new(NULL);

    for (; *line && *line != '#' && !g_str_has_prefix(line, "//") && !g_str_has_prefix(line, "/*");
         line++)
        if (!g_ascii_isspace(*line))
            g_string_append_c(code, *line);
    return g_string_free(code, FALSE);
}

/* What a step runs. Of Python that is the last line, which gives its value. */
static char *gist_of(const struct step *step)
{
    if (step->kind == STEP_CALL)
        return g_strdup(step->function->name);
    if (step->kind != STEP_PYTHON)
        return g_strdup(step->kind == STEP_RUN ? "run" : "fault");

    g_autofree char *code = g_strchomp(g_strdup(step->code));
    return code_of(strrchr(code, '\n') ?: code);
}

static void add_step(struct trial *trial)
{
    const struct scenario_case *made = trial->made;
    unsigned reached = 0, twins = 0;

    while (reached < made->step_count && made->steps[reached].place.line <= trial->result.line)
        reached++;

    g_autofree char *gist = reached ? gist_of(&made->steps[reached - 1]) : g_strdup("");
    for (unsigned i = 0; i < reached; i++) {
        g_autofree char *other = gist_of(&made->steps[i]);

        twins += !strcmp(gist, other);
    }
    add(trial, ANCHOR_STEP, trial_printf(trial, "%u %s", twins, gist));
}

/* NULL unless its source can be read. */
static char *code_at(struct symbols *symbols, const char *site)
{
    const char *number = site ? strrchr(site, ':') : NULL;
    const char *path = number ? symbols_source(symbols, site) : NULL;
    FILE *file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    char *line = NULL;
    size_t capacity = 0;

    if (!file)
        return NULL;
    unsigned long left = strtoul(number + 1, NULL, 10);
    while (left && getline(&line, &capacity, file) > 0)
        left--;
    char *code = line && !left ? code_of(line) : NULL;
    free(line);
    fclose(file);
    return code;
}

void anchors_add(struct trial *trial, struct symbols *symbols, const char *crash_site,
                 const char *call_site)
{
    g_autofree char *crash = code_at(symbols, crash_site), *call = code_at(symbols, call_site);

    add_step(trial);
    if (crash)
        add(trial, ANCHOR_CRASH, crash);
    if (call)
        add(trial, ANCHOR_CALL, call);
}

void anchors_add_later(struct trial *trial, struct symbols *symbols, const struct crash *crash)
{
    const char *site = crash->site ?: crash->program;
    g_autofree char *code = code_at(symbols, crash->site);
    /* The function, or the file where a sanitizer gave only a line. */
    int name = (int)((g_strrstr(site, " (") ?: site + strcspn(site, ":")) - site);

    add(trial, ANCHOR_LATER,
        trial_printf(trial, "%s\n%.*s\n%s", crash->what, name, site, code ?: ""));
}
