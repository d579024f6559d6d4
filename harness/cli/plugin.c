/* `gpufault run` for the pytest plugin, whose command may fork one test after another.
 *
 *   gpufault _plugin FOLDER PYTEST_FD COMMAND_FD run ...
 *
 * FOLDER is removed when pytest has gone. COMMAND_FD is -1 for a command that serves one test.
 * A message is one packet of words, each ended by a zero byte. The other ends are _process.py and
 * _warm.py in packaging/python/gpufault.
 *
 *   the command: ask               we: what makes its start unfit to share, or ""
 *   the command: ready             we: the variables of the test that it is to fork
 *   the command: ended PID STATUS  we, to pytest: done STATUS
 *   pytest: a run, shell-quoted    we: as for ready; or to pytest why it does not fit, which is
 *                                      "unlike" or "files"
 *   the command ends               we, to pytest: ended STATUS, or "gone" if no test was running
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "harness/cli/cli.h"
#include "harness/cli/run.h"
#include "harness/process/tree.h"
#include "harness/session/scratch.h"
#include "shims/world/faults.h"
#include "shims/world/fingerprint.h"

enum { PYTEST, COMMAND };
enum { LONGEST_MESSAGE = 1 << 16 };

struct server {
    struct command_listener listener;
    struct run run; /* the first, with the limits of the current one */
    gboolean is_busy;
    /* Once the command is ready: how long that took, and the world as it was then. */
    gint64 start_up;
    struct world *loaded;
};

static void G_GNUC_NULL_TERMINATED tell(const struct server *server, unsigned whom, ...)
{
    g_autoptr(GString) packet = g_string_new(NULL);
    va_list words;

    va_start(words, whom);
    for (const char *word; (word = va_arg(words, const char *));)
        g_string_append_len(packet, word, (gssize)strlen(word) + 1);
    va_end(words);
    /* An end that has gone shows when we next listen. */
    send(server->listener.fds[whom], packet->str, packet->len, MSG_NOSIGNAL);
}

static void tell_status(const struct server *server, const char *kind, int status)
{
    g_autofree char *number = g_strdup_printf("%d", status);

    tell(server, PYTEST, kind, number, NULL);
}

/* Kernels are registered during the start, which would then have to meet the rule. */
static gboolean has_rule_on_registration(const struct world_faults *faults)
{
    for (unsigned r = 0; r < world_rule_count(faults); r++)
        for (unsigned id = 0; id < FUNCTION_COUNT; id++)
            if (world_rule_names(&faults->rules[r], id) &&
                api_function(id).role == API_ROLE_REGISTER)
                return TRUE;
    return FALSE;
}

static char *doubt_of(const struct server *server)
{
    const struct world *world = session_world(server->run.session);
    unsigned last = world->ring[(world->call_count - 1) % WORLD_RING].function % FUNCTION_COUNT;

    if (has_rule_on_registration(server->run.faults))
        return g_strdup("has a rule on the registration of kernels");
    if (world->call_count)
        return g_strdup_printf("calls %s", api_function(last).name);
    if (world->generation)
        return g_strdup("injects a fault");
    if (world->crash_count)
        return g_strdup("has a crash");
    if (tree_count(server->run.command.keeper, 1) > 1)
        return g_strdup("leaves a process running");
    return g_strdup("");
}

static void fork_test(struct server *server, const struct run *run)
{
    const struct machine_options *machine = &run->options.machine;
    g_auto(GStrv) variables =
        session_describe(NULL, machine->spec.gpu, (const char *const *)machine->faults);

    server->is_busy = TRUE;
    server->run.allowed = run->allowed;
    server->run.command.timeout = run->command.timeout;
    /* A fresh run would have spent this much of its time by now. */
    server->run.command.start_time = g_get_monotonic_time() - server->start_up;
    tell(server, COMMAND, variables[0], variables[1], NULL);
}

/* Why a run cannot share the start, or NULL. */
static const char *misfit_of(const struct server *server, const struct run *run)
{
    const struct run *first = &server->run;
    g_autofree char *view = session_view(run->machine, run->faults);
    g_autofree char *first_view = session_view(first->machine, first->faults);

    if (strcmp(view, first_view) != 0 || has_rule_on_registration(run->faults))
        return "unlike";
    if (server->loaded->files_seen &&
        fingerprint_of(run->machine, run->faults) != fingerprint_of(first->machine, first->faults))
        return "files";
    return NULL;
}

/* Gives a new world what the start would have left in it. */
static void replay_start(struct world *world, const struct world *loaded)
{
    world->audit_check_ins = loaded->audit_check_ins;
    world->preload_check_ins = loaded->preload_check_ins;
    world->any_not_modelled = loaded->any_not_modelled;
    memcpy(&world->asked, &loaded->asked, sizeof world->asked);
    for (unsigned id = 0; id < FUNCTION_COUNT; id++) {
        world->functions[id].calls = loaded->functions[id].calls;
        world->functions[id].not_modelled = loaded->functions[id].not_modelled;
    }
    for (unsigned i = 0; i < MIN(loaded->note_count, WORLD_MAX_NOTES); i++)
        world_note(world, loaded->notes[i].kind, loaded->notes[i].text);
}

static void hear_pytest(struct server *server, const char *quoted)
{
    int count;
    g_auto(GStrv) words = NULL;
    g_autofree char **order = NULL; /* since parsing moves and drops pointers */
    struct run run __attribute__((cleanup(run_clear))) = {0};
    const char *misfit = "unlike";

    if (server->loaded && g_shell_parse_argv(quoted, &count, &words, NULL)) {
        order = g_memdup2(words, (count + 1) * sizeof *words);
        if (run_read(&run, count, order))
            misfit = misfit_of(server, &run);
    }
    if (misfit) {
        tell(server, PYTEST, misfit, NULL);
        return;
    }
    session_prepare(server->run.session, run.machine, run.faults);
    replay_start(session_world(server->run.session), server->loaded);
    fork_test(server, &run);
}

/* Returns whether the command can serve another test. */
static gboolean end_test(struct server *server, const char *pid)
{
    struct command_run *command = &server->run.command;

    command->status = (int)strtol(pid + strlen(pid) + 1, NULL, 10);
    session_observe(server->run.session, (int)strtol(pid, NULL, 10), command->status, TRUE);
    if (!command_end_strays(command))
        return FALSE;
    tell_status(server, "done", run_judge(&server->run));
    command->status = 0;
    command->timeout = 0;
    server->is_busy = FALSE;
    return TRUE;
}

static gboolean hear(struct command_listener *listener, unsigned who)
{
    struct server *server = (struct server *)listener;
    const struct world *world = session_world(server->run.session);
    g_autofree char *words = g_malloc0(LONGEST_MESSAGE + 3);

    if (recv(listener->fds[who], words, LONGEST_MESSAGE, 0) <= 0)
        return FALSE;
    if (who == PYTEST) {
        hear_pytest(server, words);
    } else if (strcmp(words, "ask") == 0) {
        g_autofree char *doubt = doubt_of(server);

        tell(server, COMMAND, doubt, NULL);
    } else if (strcmp(words, "ready") == 0) {
        server->start_up = g_get_monotonic_time() - server->run.command.start_time;
        server->loaded = g_memdup2(world, offsetof(struct world, crashes));
        fork_test(server, &server->run);
    } else {
        return end_test(server, words + strlen(words) + 1);
    }
    return TRUE;
}

static int plugin_main(int argc, char **argv)
{
    enum { OWN_WORDS = 4 };
    struct server server = {.listener.hear = hear, .is_busy = TRUE};
    int status = W_EXITCODE(CLI_RUN_FAILED, 0);

    if (argc <= OWN_WORDS) {
        cli_error("_plugin is for the pytest plugin's own use");
        return CLI_USAGE;
    }
    for (unsigned i = PYTEST; i <= COMMAND; i++) {
        server.listener.fds[i] = (int)strtol(argv[2 + i], NULL, 10);
        fcntl(server.listener.fds[i], F_SETFD, FD_CLOEXEC);
    }
    scratch_adopt(argv[1]);
    if (run_read(&server.run, argc - OWN_WORDS, argv + OWN_WORDS)) {
        server.run.command.listener = &server.listener;
        status = run_execute(&server.run);
    }
    tell_status(&server, server.is_busy ? "ended" : "gone", status);
    /* pytest reads the folder, and then hangs up. */
    while (recv(server.listener.fds[PYTEST], &(char){0}, 1, 0) > 0)
        continue;
    run_clear(&server.run);
    g_free(server.loaded);
    return CLI_OK;
}

const struct command command_plugin = {"_plugin", "", "", plugin_main};
