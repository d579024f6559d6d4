/* Sets the world up for a trial, and carries out `fault` steps. */
#include "harness/runner/staging.h"

#include <glib/gstdio.h>

#include "harness/session/replace.h"
#include "shims/world/faults.h"

enum { MAX_RECORDING = 256 << 20 };

static unsigned count_swept(const struct trial *trial)
{
    return !!trial->swept + !!trial->swept_first;
}

/* Sets `*own` to faults that the caller frees, unless those without a swept rule will do. */
static gboolean add_swept(const struct trial *trial, const char *const *texts, GStrv *in_force,
                          struct world_faults **own, GError **error)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();

    if (trial->swept)
        g_strv_builder_add(all, trial->swept);
    if (trial->swept_first)
        g_strv_builder_add(all, trial->swept_first);
    g_strv_builder_addv(all, (const char **)texts);
    g_strfreev(*in_force);
    *in_force = g_strv_builder_end(all);
    if (trial->swept)
        *own = faults_resolve((const char *const *)*in_force, trial->made->machine, NULL, error);
    return !trial->swept || *own;
}

gboolean staging_prepare(struct session *session, struct trial *trial, const char *calls_path,
                         GStrv *in_force, GError **error)
{
    const struct scenario_case *made = trial->made;
    struct world_recording *recording = &session_world(session)->recording;
    g_autofree struct world_faults *own = NULL;

    recording->calls_path[0] = recording->trace_path[0] = '\0';
    recording->stack_of_first_rule = trial->swept_first != NULL;
    if (trial->records_calls || trial->leads_to_pairs || trial->traces_calls) {
        if (!g_file_set_contents(calls_path, "", 0, error))
            return FALSE;
        g_strlcpy(trial->traces_calls ? recording->trace_path : recording->calls_path, calls_path,
                  WORLD_PATH);
        trial->calls_path = calls_path;
    }
    if (!add_swept(trial, made->fault_texts, in_force, &own, error))
        return FALSE;
    session_prepare(session, made->machine, own ?: made->faults);
    return TRUE;
}

gboolean staging_change(struct session *session, const struct trial *trial, const struct step *step,
                        GStrv *in_force, GError **error)
{
    struct world *world = session_world(session);
    g_autofree struct world_faults *own = NULL;

    return add_swept(trial, step->fault_texts, in_force, &own, error) &&
           replace_in_world(world, session_world_path(session), own ?: step->faults,
                            count_swept(trial), error);
}

static guint64 count_fired(const struct world *world, unsigned index)
{
    const struct world_rule *rule = &world_faults(world)->rules[index];
    guint64 matches = world_rule_matches(world, index);

    return matches && matches >= rule->first ? MIN(matches, rule->last) - rule->first + 1 : 0;
}

guint64 staging_fired(const struct world *world, const struct trial *trial)
{
    guint64 fired = 0;

    for (unsigned i = 0; i < count_swept(trial); i++)
        fired += count_fired(world, i);
    return fired;
}

gboolean staging_all_fired(const struct world *world, const struct trial *trial)
{
    return trial->swept && count_fired(world, 0) && (!trial->swept_first || count_fired(world, 1));
}

void staging_limit_recording(struct session *session, struct trial *trial)
{
    GStatBuf file;

    if (!trial->calls_path || g_stat(trial->calls_path, &file) != 0 || file.st_size < MAX_RECORDING)
        return;
    session_world(session)->recording.calls_path[0] = '\0';
    session_world(session)->recording.trace_path[0] = '\0';
    trial->calls_were_cut = TRUE;
}
