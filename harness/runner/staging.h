/* Puts a trial's machine and faults into the world. A sweep's rules go first among the rules, and
 * unlike the others outlast `fault` steps, as their counts run over the whole case. */
#pragma once

#include "harness/judge/trial.h"
#include "harness/session/session.h"

/* Both replace `*in_force`, which is NULL or was set by one of them, with the faults' texts. */
gboolean staging_prepare(struct session *session, struct trial *trial, const char *calls_path,
                         GStrv *in_force, GError **error);
gboolean staging_change(struct session *session, const struct trial *trial, const struct step *step,
                        GStrv *in_force, GError **error);

/* How many calls the sweep's rules have failed; 0 without any. */
guint64 staging_fired(const struct world *world, const struct trial *trial);

/* Whether there are such rules, and each has failed a call. */
gboolean staging_all_fired(const struct world *world, const struct trial *trial);

/* Stops a recording of calls that has grown too large. */
void staging_limit_recording(struct session *session, struct trial *trial);
