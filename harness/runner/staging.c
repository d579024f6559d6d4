/* Sets the world up for a trial, and carries out `fault` steps. */
#include "harness/runner/staging.h"

#include <glib/gstdio.h>

#include "harness/session/replace.h"
#include "shims/world/faults.h"

enum { MAX_RECORDING = 256 << 20 };

/* Sets `*own` to faults that the caller frees, unless those without a swept rule will do. */
static gboolean add_swept(const struct trial *trial, const char *const *texts, GStrv *in_force,
                          struct world_faults **own, GError **error)
{
    g_autoptr(GStrvBuilder) all = g_strv_builder_new();

    if (trial->swept)
        g_strv_builder_add(all, trial->swept);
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
    if (trial->records_calls || trial->traces_calls) {
        if (!g_file_set_contents(calls_path, "", 0, error))
            return FALSE;
        g_strlcpy(trial->records_calls ? recording->calls_path : recording->trace_path, calls_path,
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
                            own ? world_rule_matches(world, 0) : 0, error);
}

guint64 staging_fired(const struct world *world, const struct trial *trial)
{
    const struct world_rule *rule = &world_faults(world)->rules[0];
    guint64 matches = trial->swept ? world_rule_matches(world, 0) : 0;

    return matches && matches >= rule->first ? MIN(matches, rule->last) - rule->first + 1 : 0;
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
