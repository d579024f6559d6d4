/* A program that keeps its id and asks again would take a copy for its own child. Python is lent
 * the old id, for as long as nothing shows it the real one. For native code it is a doubt. */
#include "shims/loader/preload/pid.h"

#include <stdlib.h>
#include <unistd.h>

#include "shims/loader/preload/pause.h"
#include "shims/loader/preload/preload.h"
#include "shims/world/bare_call.h"
#include "shims/world/text.h"

extern EXPORT __attribute__((weak)) const char PyLong_Type[];

/* Of this program, and not of one that the process was before an exec. */
static bool has_asked;

static bool is_copy(const struct warmth *warmth)
{
    return warmth->state == WARMTH_COPIED && BARE(getppid, 0) == warmth->parent;
}

static bool is_in_python(const void *code)
{
    Dl_info caller, interpreter;

    return PyLong_Type && dladdr(code, &caller) && dladdr(PyLong_Type, &interpreter) &&
           caller.dli_fbase == interpreter.dli_fbase;
}

/* NVML and AMD's like of it list a GPU's processes. */
static bool lists_processes(const void *code)
{
    Dl_info caller;

    return dladdr(code, &caller) &&
           (strstr(caller.dli_fname, "libnvidia-ml") || strstr(basename(caller.dli_fname), "smi"));
}

static void doubt(struct warmth *warmth)
{
    pause_doubt(warmth, WARMTH_PID, warmth_pid_event(warmth), NULL);
}

static void count_question(struct warmth *warmth, const void *caller)
{
    uint32_t *first = is_in_python(caller) ? &warmth->python_pid : &warmth->kept_pid;

    if (!has_asked)
        warmth->kept_pid = warmth->python_pid = 0;
    has_asked = true;
    warmth->python_int = (uintptr_t)PyLong_Type;
    uint32_t event = *first ? 0 : pause_event();
    if (event)
        *first = event;
}

EXPORT pid_t getpid(void)
{
    struct warmth *warmth = pause_warmth();
    const void *caller = __builtin_return_address(0);

    if (warmth && warmth->state == WARMTH_WATCHING && pause_is_main_thread(warmth))
        count_question(warmth, caller);
    if (warmth && has_asked && is_copy(warmth)) {
        if (warmth->kept_pid || (warmth->lends_pid && lists_processes(caller)))
            doubt(warmth);
        else if (warmth->lends_pid && is_in_python(caller))
            return warmth->command;
    }
    return (pid_t)BARE(getpid, 0);
}

EXPORT pid_t getppid(void)
{
    struct warmth *warmth = pause_warmth();

    if (warmth && warmth->lends_pid && !is_copy(warmth) &&
        is_in_python(__builtin_return_address(0)))
        doubt(warmth);
    return (pid_t)BARE(getppid, 0);
}

/* What follows the id in a path of the paused command's, or NULL. */
static const char *below_paused(const struct warmth *warmth, const char *path)
{
    char *rest;

    if (!warmth || warmth->state != WARMTH_COPIED || !starts_with(path, "/proc/"))
        return NULL;
    return strtol(path + strlen("/proc/"), &rest, 10) == warmth->command ? rest : NULL;
}

const char *pid_own_file(const char *path)
{
    struct warmth *warmth = pause_warmth();
    const char *rest = below_paused(warmth, path);

    if (!rest || is_copy(warmth))
        return rest;
    doubt(warmth);
    return NULL;
}

void pid_before_listing(const char *path)
{
    struct warmth *warmth = path && starts_with(path, "/proc") ? pause_warmth() : NULL;

    if (below_paused(warmth, path) ||
        (warmth && warmth->lends_pid && strlen(path) <= strlen("/proc/")))
        doubt(warmth);
}
