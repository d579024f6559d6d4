/* gpufault run: one command on one machine. */
#include "harness/cli/run.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/cli/campaign.h"
#include "harness/cli/cli.h"
#include "harness/input/timeout.h"
#include "harness/judge/crashes.h"
#include "harness/judge/reader.h"
#include "shims/world/tools.h"

enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127 };

extern const struct command command_run;

void run_clear(struct run *run)
{
    machine_options_clear(&run->options.machine);
    g_free(run->options.trace);
    g_free(run->options.timeout);
    g_strfreev(run->options.allow);
    g_strfreev(run->options.deny);
    g_free(run->machine);
    g_free(run->faults);
}

static gboolean takes_no_value(const GOptionEntry *const *groups, const char *name)
{
    for (; *groups; groups++)
        for (const GOptionEntry *entry = *groups; entry->long_name; entry++)
            if (strcmp(entry->long_name, name) == 0)
                return entry->arg == G_OPTION_ARG_NONE;
    return FALSE;
}

/* GLib would take the word after a bare --trace, which may be the program, for the file. */
static void give_trace_a_value(const GOptionEntry *const *groups, int argc, char **argv)
{
    for (int i = 1; i < argc && g_str_has_prefix(argv[i], "--") && argv[i][2]; i++) {
        if (strcmp(argv[i], "--trace") == 0)
            argv[i] = "--trace=-";
        else if (!strchr(argv[i], '=') && !takes_no_value(groups, argv[i] + strlen("--")))
            i++;
    }
}

static gboolean parse(struct run_options *options, int *argc, char ***argv)
{
    const GOptionEntry own[] = {
        {"trace", 0, 0, G_OPTION_ARG_FILENAME, &options->trace,
         "Write each GPU call to FILE; a bare --trace writes to stderr", "FILE"},
        {"timeout", 0, 0, G_OPTION_ARG_FILENAME, &options->timeout,
         "End the command after this long", "SECONDS"},
        {"allow", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->allow,
         "Waive unfired-rule, real-runtime, skipped-kernel or not-modelled", "WHAT"},
        {"deny", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->deny,
         "Make a warning a finding: skipped-kernel or not-modelled", "WHAT"},
        {0},
    };
    const GOptionEntry *const groups[] = {options->machine.entries, own, NULL};

    give_trace_a_value(groups, *argc, *argv);
    if (!cli_parse(&command_run,
                   "  gpufault run --gpu thor -- python app.py\n"
                   "  gpufault run --gpu h100:count=2+t4 --trace -- ./app\n"
                   "  gpufault run --gpu mi300x --fault hipMalloc:error=2:when=3 -- ./app\n",
                   groups, TRUE, argc, argv))
        return FALSE;
    if (*argc < 2)
        cli_error("run needs a command, as in 'gpufault run --gpu thor -- nvidia-smi'");
    return *argc >= 2;
}

static gboolean read_options(const struct run_options *options, struct command_run *run,
                             unsigned *allowed)
{
    if (!campaign_read_allowed(options->allow, options->deny, allowed))
        return FALSE;
    if (options->timeout && !timeout_parse(options->timeout, &run->timeout)) {
        cli_error("--timeout takes " TIMEOUT_WANTED ", not '%.200s'", options->timeout);
        return FALSE;
    }
    if (!options->trace)
        return TRUE;
    run->trace_fd = strcmp(options->trace, "-") == 0
                        ? STDERR_FILENO
                        : open(options->trace, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (run->trace_fd < 0)
        cli_error("cannot write the trace to %s: %s", options->trace, g_strerror(errno));
    return run->trace_fd >= 0;
}

gboolean run_read(struct run *run, int argc, char **argv)
{
    struct machine_options *machine = &run->options.machine;

    *run = (struct run){.command.trace_fd = -1};
    machine_options_init(machine);
    if (!parse(&run->options, &argc, &argv) ||
        !read_options(&run->options, &run->command, &run->allowed))
        return FALSE;
    argv[argc] = NULL;
    run->command.argv = argv + 1;
    return machine_options_resolve(&machine->spec, (const char *const *)machine->faults,
                                   &run->machine, &run->faults);
}

/* Returns whether the command's own process crashed and still reported success. */
static gboolean print_crashes(const struct world *world, struct symbols *symbols, int status)
{
    enum { MOST_SHOWN = 8 };
    g_autoptr(GPtrArray) crashes = crashes_read(world, symbols, NULL);
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    gboolean failed = FALSE;

    for (unsigned i = 0; crashes && i < crashes->len; i++) {
        const struct crash *crash = crashes->pdata[i];
        gboolean fails = crash->is_own && status == 0;

        /* We are about to die of the same signal. */
        if (crash->state < WORLD_CRASH_DIED || (crash->is_own && crash->state == WORLD_CRASH_DIED))
            continue;
        char *text = crash_describe(crash);
        if (g_hash_table_add(said, text) &&
            (g_hash_table_size(said) <= MOST_SHOWN || (fails && !failed)))
            (fails ? cli_error : cli_warning)("%s", text);
        failed |= fails;
    }
    return failed;
}

/* Returns whether any fails the run. */
static gboolean print_findings(struct session *session, const struct command_run *run,
                               unsigned allowed)
{
    g_autoptr(Symbols) symbols = symbols_new();
    g_autofree char *reader = reader_line(symbols, session_world(session), NULL);
    g_autoptr(GPtrArray) findings = session_findings(session, allowed, run->argv[0], reader);
    gboolean failed = run->timed_out || run->trace_error;

    failed |= print_crashes(session_world(session), symbols, run->status);
    if (run->timed_out)
        cli_error("%s hung: it was ended at the timeout of %g seconds", run->argv[0], run->timeout);
    if (run->trace_error)
        cli_error("cannot write the trace: %s", g_strerror(run->trace_error));
    for (unsigned i = 0; findings && i < findings->len; i++) {
        const struct session_finding *finding = findings->pdata[i];

        (finding->only_warns ? cli_warning : cli_error)("%s", finding->text);
        failed |= !finding->only_warns;
    }
    return failed;
}

int run_judge(const struct run *run)
{
    if (print_findings(run->session, &run->command, run->allowed))
        return W_EXITCODE(CLI_RUN_FAILED, 0);
    return run->command.status;
}

static GStrv environment_of(const struct run *run)
{
    const struct machine_options *machine = &run->options.machine;
    GStrv environment =
        session_environment(run->session, session_add_platform(run->machine, g_get_environ()));

    return session_describe(environment, machine->spec.gpu, (const char *const *)machine->faults);
}

int run_execute(struct run *run)
{
    struct command_run *command = &run->command;
    g_autoptr(GError) error = NULL;
    g_autoptr(Session) session = run->session = session_new(&error);
    g_auto(GStrv) environment = NULL;
    const struct tool *tool = strchr(command->argv[0], '/') ? NULL : tool_named(command->argv[0]);

    if (tool && !tool_is_present(tool, run->machine, run->faults)) {
        command->start_error = ENOENT;
    } else if (session) {
        session_prepare(session, run->machine, run->faults);
        environment = environment_of(run);
        command->environment = environment;
        command_wait(session, command, &error);
    }
    if (error) {
        cli_error("%s", error->message);
        return W_EXITCODE(CLI_RUN_FAILED, 0);
    }
    if (command->start_error) {
        cli_error("cannot run '%s': %s", command->argv[0], g_strerror(command->start_error));
        return W_EXITCODE(command->start_error == ENOENT ? NOT_FOUND : CANNOT_EXECUTE, 0);
    }
    return run_judge(run);
}

static int die_of(int number)
{
    sigset_t set;

    /* The command's own core file is the one to keep. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(number, SIG_DFL);
    sigemptyset(&set);
    sigaddset(&set, number);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    raise(number);
    return 128 + number;
}

static int run_main(int argc, char **argv)
{
    struct run run __attribute__((cleanup(run_clear))) = {0};

    if (!run_read(&run, argc, argv))
        return CLI_RUN_FAILED;
    int status = run_execute(&run);
    return WIFSIGNALED(status) ? die_of(WTERMSIG(status)) : WEXITSTATUS(status);
}

const struct command command_run = {"run", "[machine] [--trace[=FILE]] -- CMD...",
                                    "Run one command on one faked machine", run_main};
