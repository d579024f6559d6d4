/* Prints runs and causes. */
#include "harness/explain/account.h"

#include <stdio.h>
#include <string.h>

enum { SHOWN_LINES = 3, SHOWN_CHARACTERS = 240 };

char *account_label(const struct inquiry *inquiry, const struct run *run)
{
    struct machine_spec spec = run->recipe.spec;

    spec.gpu = spec.gpu ?: "none";
    g_autofree char *flags = inquiry->flags(&spec, run->recipe.faults);
    return g_strdup(flags + strlen(" --gpu "));
}

char *account_cause(const struct inquiry *inquiry, const struct pairing *pairing,
                    const GPtrArray *chosen)
{
    const char *overrides = mixture_overrides(pairing, chosen);
    const struct recipe mixed = mixture_spell(pairing, chosen);
    struct machine_spec changed = {.gpu = overrides ? NULL : mixed.spec.gpu};

    for (unsigned i = 1; i < MACHINE_KEYS; i++)
        if (g_strcmp0(MACHINE_VALUE(&mixed.spec, i), MACHINE_VALUE(&pairing->b.spec, i)) != 0)
            MACHINE_VALUE(&changed, i) = MACHINE_VALUE(&mixed.spec, i);
    g_autofree char *flags = inquiry->flags(&changed, mixed.faults);
    return g_strchug(g_strconcat(overrides ?: "", flags, NULL));
}

/* The program's text must not steer the terminal. */
static void print_line(const char *mark, const char *line)
{
    printf("  %s", mark);
    for (unsigned shown = 0; *line && shown < SHOWN_CHARACTERS; shown++) {
        const char *next = g_utf8_next_char(line);

        if (g_unichar_iscntrl(g_utf8_get_char(line)))
            putchar(' ');
        else
            fwrite(line, 1, next - line, stdout);
        line = next;
    }
    puts(*line ? "..." : "");
}

static void print_new_lines(const char *mark, const struct stream *own, const struct stream *other,
                            enum view view)
{
    g_auto(GStrv) lines = behaviour_own_lines(own, other, view);

    for (unsigned i = 0; lines[i] && i <= SHOWN_LINES; i++)
        print_line(mark, i < SHOWN_LINES ? lines[i] : "...");
}

void account_run(const struct inquiry *inquiry, const struct runs *runs, const struct run *run,
                 const struct run *other)
{
    const struct behaviour behaviour = behaviour_of(run, other, runs_all(runs));
    const struct stream *stream = behaviour.words.stream;
    g_autofree char *label = account_label(inquiry, run);

    printf("%s: %s%s%s\n", label, outcome_names[run->outcome], *run->ending ? ", " : "",
           run->ending);
    if (*run->cause)
        print_line("", run->cause);
    if (stream) {
        g_autofree char *line = behaviour_line(stream->masked, behaviour.words.line);

        print_line(stream == &run->out ? "| " : stream == &run->err ? "! " : "", line);
    } else if (other && behaviour.kind == BEHAVIOUR_OUTPUT) {
        print_new_lines("| ", &run->out, &other->out, behaviour.view);
        print_new_lines("! ", &run->err, &other->err, behaviour.view);
    }
    fflush(stdout);
}

static const char *why_whole(const struct pairing *pairing)
{
    for (unsigned i = 0; i < pairing->groups->len; i++) {
        const struct gpu_group *group = &g_array_index(pairing->groups, struct gpu_group, i);

        if (group->a.device.vendor != group->b.device.vendor)
            return "no override changes the vendor; a --versus of the same vendor may narrow it";
    }
    if (!pairing->groups->len)
        return "overrides need a --versus with a GPU, and with one profile in each file";
    return "all the overrides together do not give this, so the program may read GPUFAULT_GPU, or "
           "need a machine with no driver";
}

static void print_cause(const struct pairing *pairing, const struct difference *cause)
{
    const char *versus = pairing->b.spec.gpu;

    if (cause->kind == DIFFERENCE_GPU)
        printf("  the whole GPU: %s\n", why_whole(pairing));
    if (cause->kind == DIFFERENCE_FLAG && cause->was)
        printf("  --%s is %s, where %s has %s\n", cause->key, cause->value, versus, cause->was);
    if (cause->kind != DIFFERENCE_OVERRIDE)
        return;
    printf("  %s", cause->key);
    if (pairing->groups->len > 1)
        printf(" of part %u", cause->index + 1);
    printf(" is %s, where %s has %s", cause->value ?: "none", versus, cause->was ?: "none");
    for (const struct profile_flag *flag = profile_flags; flag->key; flag++)
        if (strcmp(flag->key, cause->key) == 0)
            printf(" (%s)", flag->meaning);
    putchar('\n');
}

void account_causes(const struct pairing *pairing, const GPtrArray *causes,
                    const GPtrArray *spelling)
{
    for (unsigned i = 0; i < causes->len; i++)
        print_cause(pairing, causes->pdata[i]);
    for (unsigned i = causes->len; i < spelling->len; i++)
        printf("  %s stays as %s has it, and would otherwise follow\n",
               ((const struct difference *)spelling->pdata[i])->key, pairing->b.spec.gpu);
}
