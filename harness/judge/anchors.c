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

static void add_site(struct trial *trial, struct symbols *symbols, const char *kind,
                     const char *site)
{
    const char *path = site ? symbols_source(symbols, site) : NULL;
    FILE *file = path && g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    char *line = NULL;
    size_t capacity = 0;

    if (!file)
        return;
    unsigned long left = strtoul(strrchr(site, ':') + 1, NULL, 10);
    while (left && getline(&line, &capacity, file) > 0)
        left--;
    if (line && !left) {
        g_autofree char *code = code_of(line);

        add(trial, kind, code);
    }
    free(line);
    fclose(file);
}

void anchors_add(struct trial *trial, struct symbols *symbols, const char *crash_site,
                 const char *call_site)
{
    add_step(trial);
    add_site(trial, symbols, ANCHOR_CRASH, crash_site);
    add_site(trial, symbols, ANCHOR_CALL, call_site);
}
