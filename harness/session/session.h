/* A session: the private folder that holds a world and links to the fakes, and the environment that
 * puts a program inside it. It serves one case at a time, and any number in a row. */
#pragma once

#include <glib.h>

#include "shims/world/world.h"

struct session;

/* The absolute path of lib/gpufault, found from the executable. */
const char *session_install_folder(void);

/* The folder is removed by session_free(), by exit(), and by any fatal signal that had its default
 * action when the first session was made. Forked children never remove it. */
struct session *session_new(GError **error);
void session_free(struct session *session);
typedef struct session Session;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)

/* Callers may keep plain files of their own in the folder, which go with it. */
const char *session_folder(const struct session *session);
struct world *session_world(const struct session *session);
const char *session_world_path(const struct session *session);

/* Starts a case: world_reset(), and no system call. */
void session_prepare(struct session *session, const struct world_machine *machine,
                     const struct world_faults *faults);

/* Equal strings for cases in which the loader sees the same libraries and symbols, and PATH the
 * same tools. Free with g_free(). */
char *session_view(const struct world_machine *machine, const struct world_faults *faults);

/* Takes `environment`, as g_environ_setenv() does, and returns it with the session's variables in
 * place of any outer session's. Call it after session_prepare(); the result holds for every case
 * with the same view. */
GStrv session_environment(const struct session *session, GStrv environment);

/* Likewise sets GPUFAULT_GPU and GPUFAULT_FAULT (comma-separated). Either may be NULL. */
GStrv session_describe(GStrv environment, const char *gpu, const char *const *faults);

/* Likewise adds those of the platform's variables that it lacks. They too follow the view. */
GStrv session_add_platform(const struct world_machine *machine, GStrv environment);

/* Takes what waitpid() gave for a process of the case. `is_own` is for the command itself. It
 * allocates nothing. */
void session_observe(struct session *session, int pid, int status, gboolean is_own);

struct session_finding {
    enum world_note_kind kind;
    gboolean only_warns;
    char *text;
};

/* What a finished case left, less what is `allowed` (enum allow, in which allowing outranks
 * denying): the world's notes, rules that never fired (it calls world_note_unfired()), and warnings
 * that name the functions not modelled and what was missing in vain. With `program`, the name of a
 * command that was executed since session_prepare(), also an error if the loader's modules never
 * checked in; pass NULL for a case forked from a warm worker. `reader`, if any, ends the first
 * skipped-kernel. Returns NULL if there are none, and otherwise an array of struct session_finding
 * * that owns them. */
GPtrArray *session_findings(struct session *session, unsigned allowed, const char *program,
                            const char *reader);

/* Makes and maps the file of shims/world/warmth.h, for munmap(). NULL if there is no room. */
struct warmth *session_make_warmth(const struct session *session);
