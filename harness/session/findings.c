/* Reads what a case left in the world. The subject could write there, so nothing is trusted. */
#include <string.h>

#include "harness/scenario/verdict.h"
#include "harness/session/session.h"
#include "harness/session/unasked.h"
#include "shims/world/faults.h"

static void free_finding(void *finding)
{
    g_free(((struct session_finding *)finding)->text);
    g_free(finding);
}

/* Takes `text`. */
static void add(GPtrArray **findings, enum world_note_kind kind, gboolean only_warns, char *text)
{
    struct session_finding *finding = g_new(struct session_finding, 1);

    *finding = (struct session_finding){kind, only_warns, text};
    *findings = *findings ?: g_ptr_array_new_with_free_func(free_finding);
    g_ptr_array_add(*findings, finding);
}

static void add_note(GPtrArray **findings, const struct world_note *note, unsigned allowed,
                     const char **reader)
{
    static const enum allow waivers[WORLD_NOTE_ERROR + 1] = {
        [WORLD_NOTE_UNFIRED_RULE] = ALLOW_UNFIRED_RULE,
        [WORLD_NOTE_REAL_RUNTIME] = ALLOW_REAL_RUNTIME,
        [WORLD_NOTE_SKIPPED_KERNEL] = ALLOW_SKIPPED_KERNEL,
    };
    enum world_note_kind kind = MIN(note->kind, WORLD_NOTE_ERROR);
    int size = sizeof note->text;
    gboolean only_warns = kind == WORLD_NOTE_WARNING ||
                          (kind == WORLD_NOTE_SKIPPED_KERNEL && !(allowed & DENY_SKIPPED_KERNEL));

    if (allowed & waivers[kind] || kind == WORLD_NOTE_NOT_MODELLED)
        return;
    if (kind == WORLD_NOTE_UNFIRED_RULE)
        add(findings, kind, only_warns,
            g_strdup_printf("unfired-rule: the rule '%.*s' never fired", size, note->text));
    else if (kind == WORLD_NOTE_SKIPPED_KERNEL && *reader)
        add(findings, kind, only_warns,
            g_strdup_printf("skipped-kernel: %.*s; read at %s", size, note->text,
                            g_steal_pointer(reader)));
    else if (waivers[kind])
        add(findings, kind, only_warns,
            g_strdup_printf("%s: %.*s", allow_name(waivers[kind]), size, note->text));
    else
        add(findings, kind, only_warns, g_strndup(note->text, size));
}

static GString *next_item(GString *list)
{
    return list ? g_string_append(list, ", ")
                : g_string_new("not modelled, so answered with \"not supported\": ");
}

static void add_not_modelled(GPtrArray **findings, const struct world *world, gboolean is_denied)
{
    GString *list = NULL;

    for (unsigned id = 0; world->any_not_modelled && id < FUNCTION_COUNT; id++)
        if (world->functions[id].not_modelled)
            list = g_string_append(next_item(list), api_function(id).name);
    for (unsigned i = 0; i < MIN(world->note_count, WORLD_MAX_NOTES); i++) {
        const struct world_note *note = &world->notes[i];

        if (note->written && note->kind == WORLD_NOTE_NOT_MODELLED)
            list = g_string_append_len(next_item(list), note->text,
                                       strnlen(note->text, sizeof note->text));
    }
    if (list)
        add(findings, WORLD_NOTE_NOT_MODELLED, !is_denied,
            g_string_free(g_string_append(list, is_denied ? "; not-modelled is denied" : ""),
                          FALSE));
}

GPtrArray *session_findings(struct session *session, unsigned allowed, const char *program,
                            const char *reader)
{
    struct world *world = session_world(session);
    GPtrArray *findings = NULL;

    if (program && (!world->audit_check_ins || !world->preload_check_ins)) {
        add(&findings, WORLD_NOTE_ERROR, FALSE,
            g_strdup_printf("%s did not load gpufault's loader modules, so it saw the real "
                            "machine; 'gpufault doctor' on it says why",
                            program));
        return findings;
    }
    if (world->machine.compute)
        allowed |= DENY_SKIPPED_KERNEL;
    world_note_unfired(world);
    for (unsigned i = 0; i < MIN(world->note_count, WORLD_MAX_NOTES); i++)
        if (world->notes[i].written)
            add_note(&findings, &world->notes[i], allowed, &reader);
    if (!(allowed & ALLOW_NOT_MODELLED))
        add_not_modelled(&findings, world, (allowed & DENY_NOT_MODELLED) != 0);
    g_auto(GStrv) unasked = unasked_warnings(world);
    for (char **warning = unasked; warning && *warning; warning++)
        add(&findings, WORLD_NOTE_WARNING, TRUE, g_strdup(*warning));
    return findings;
}
