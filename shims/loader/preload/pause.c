/* Counts a command's events, pauses it, and makes its copies. */
#include "shims/loader/preload/pause.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/futex.h>
#include <sched.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "shims/loader/preload/fatal.h"
#include "shims/loader/preload/ledger.h"
#include "shims/loader/preload/preload.h"
#include "shims/loader/preload/torch.h"
#include "shims/world/bare_call.h"
#include "shims/world/tools.h"

/* These are of this program, and not of one that the process was before an exec. */
static const char *openblas;
static bool has_own_threads;

/* What libc has told the kernel about the main thread, which a copy must tell it again. */
static int32_t *thread_id;
static void *robust_list;
static size_t robust_size;

static struct warmth *join(void)
{
    char path[PRELOAD_PATH];

    stpcpy(stpcpy(path, preload_folder()), LAYOUT_WARMTH);
    long fd = BARE(openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
    if (fd < 0)
        return NULL;
    long mapped =
        BARE(mmap, NULL, sizeof(struct warmth), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    BARE(close, fd);
    return mapped < 0 ? NULL : (struct warmth *)mapped;
}

struct warmth *pause_warmth(void)
{
    static struct warmth *_Atomic warmth;
    const struct world *world = preload_joined();

    if (!world || !world->recording.warmth)
        return NULL;
    if (!warmth)
        warmth = join();
    uint32_t state = warmth ? warmth->state : WARMTH_OFF;
    return state == WARMTH_WATCHING || state == WARMTH_COPIED ? warmth : NULL;
}

void pause_doubt(struct warmth *warmth, enum warmth_reason reason, uint32_t event, const char *name)
{
    uint32_t weaker = warmth->doubt.reason == WARMTH_PID ? WARMTH_PID : WARMTH_NO_DOUBT;

    if (!atomic_compare_exchange_strong(&warmth->doubt.reason, &weaker, reason))
        return;
    warmth->doubt.event = event;
    memcpy(warmth->doubt.name, name ?: "", strnlen(name ?: "", WARMTH_NAME - 1));
}

static struct warmth *watching(void)
{
    struct warmth *warmth = pause_warmth();

    return warmth && warmth->state == WARMTH_WATCHING ? warmth : NULL;
}

bool pause_is_main_thread(struct warmth *warmth)
{
    /* No other process has that parent yet. */
    if (!warmth->command && BARE(getppid, 0) == warmth->parent)
        warmth->command = (int32_t)BARE(getpid, 0);
    return BARE(gettid, 0) == warmth->command;
}

/* Importing NumPy starts OpenBLAS's threads. It stops them like this for each fork(), and starts
 * them again when it has work. */
static void park_openblas(void)
{
    enum { LINKS_OF_ONE_THREAD = 3, MOST_WAITS = 1000 };
    void *library = openblas && !has_own_threads ? dlopen(openblas, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    int (*park)(void) = library ? (int (*)(void))dlsym(library, "blas_thread_shutdown_") : NULL;
    struct stat threads = {0};

    if (!park)
        return;
    park();
    dlclose(library);
    /* The kernel lists a thread for a moment after it has been joined. */
    for (int i = 0; i < MOST_WAITS && !BARE(newfstatat, AT_FDCWD, "/proc/self/task", &threads, 0) &&
                    threads.st_nlink > LINKS_OF_ONE_THREAD;
         i++)
        usleep(1000);
}

static bool has_timer(void)
{
    struct itimerval timer;

    for (int which = ITIMER_REAL; which <= ITIMER_PROF; which++)
        if (getitimer(which, &timer) == 0 && timerisset(&timer.it_value))
            return true;
    return false;
}

static void become_case(struct warmth *warmth)
{
    BARE(setpgid, 0, 0);
    BARE(set_robust_list, robust_list, robust_size);
    for (unsigned i = 0; i < warmth->owner_count; i++)
        *(int32_t *)warmth->owners[i] = *thread_id;
    for (unsigned i = 0; i < warmth->offset_count; i++)
        BARE(lseek, warmth->offsets[i].descriptor, warmth->offsets[i].position, SEEK_SET);
    for (char **entry = environ; entry && *entry; entry++)
        for (unsigned i = 0; i < WARMTH_VARIABLES; i++)
            if (strncmp(*entry, warmth->variables[i], strcspn(warmth->variables[i], "=") + 1) == 0)
                *entry = warmth->variables[i];
}

/* Returns in each copy, or in the command itself if the harness wants none.
 *
 * Not fork(): its handlers would tell PyTorch that CUDA is lost. This is what _Fork() does, but
 * that the copy is a child of the worker. */
static void make_copies(struct warmth *warmth)
{
    const uint64_t all = UINT64_MAX;
    uint64_t blocked = 0;
    bool has_copied = false;

    BARE(rt_sigprocmask, SIG_SETMASK, &all, &blocked, sizeof all);
    warmth->state = WARMTH_PAUSED;
    BARE(kill, warmth->parent, WARMTH_SIGNAL);
    for (uint32_t state; (state = warmth->state) != WARMTH_OFF || warmth->copy;) {
        if (state != WARMTH_COPYING) {
            BARE(futex, &warmth->state, FUTEX_WAIT, state, NULL);
            continue;
        }
        if (!has_copied)
            gpufault_shorten_exit();
        has_copied = true;
        warmth->state = WARMTH_COPIED;
        /* The last two arguments are in another order on aarch64, and one is not used. */
        long copy = BARE(clone, CLONE_PARENT | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID | SIGCHLD,
                         NULL, NULL, thread_id, thread_id);
        if (!copy) {
            become_case(warmth);
            break;
        }
        warmth->copy = (int32_t)copy;
        BARE(kill, warmth->parent, WARMTH_SIGNAL);
    }
    BARE(rt_sigprocmask, SIG_SETMASK, &blocked, NULL, sizeof all);
}

/* The harness looks for the other doubts, in /proc. */
static void pause_here(struct warmth *warmth)
{
    int saved = errno;

    if (!atomic_compare_exchange_strong(&warmth->state, &(uint32_t){WARMTH_WATCHING}, WARMTH_OFF))
        return;
    if (!pause_is_main_thread(warmth) && BARE(getpid, 0) == warmth->command)
        pause_doubt(warmth, WARMTH_THREAD, warmth->first_thread, NULL);
    else if (!pause_is_main_thread(warmth))
        pause_doubt(warmth, WARMTH_CHILD, warmth->events, NULL);
    else if (fatal_has_sanitizer())
        pause_doubt(warmth, WARMTH_SANITIZER, 0, NULL);
    else if (has_timer())
        pause_doubt(warmth, WARMTH_TIMER, 0, NULL);
    else if (BARE(prctl, PR_GET_TID_ADDRESS, &thread_id) || !thread_id)
        pause_doubt(warmth, WARMTH_KERNEL, 0, NULL);
    BARE(get_robust_list, 0, &robust_list, &robust_size);
    ledger_settle(warmth);
    if (!warmth->doubt.reason) {
        park_openblas();
        make_copies(warmth);
    }
    errno = saved;
}

uint32_t pause_event(void)
{
    struct warmth *warmth = watching();

    if (!warmth || !pause_is_main_thread(warmth))
        return 0;
    if (++warmth->events != warmth->pause_at)
        return warmth->events;
    pause_here(warmth);
    return 0;
}

void pause_before_thread(const void *routine)
{
    struct warmth *warmth = watching();
    Dl_info module;

    if (!warmth || !pause_is_main_thread(warmth))
        return;
    if (dladdr(routine, &module) && strstr(module.dli_fname, "openblas") &&
        (!openblas || openblas == module.dli_fname)) {
        openblas = module.dli_fname;
        return;
    }
    uint32_t event = pause_event();
    if (event && !has_own_threads)
        warmth->first_thread = event;
    has_own_threads = true;
}

void pause_before_machine(void)
{
    struct warmth *warmth = watching();

    if (warmth && warmth->spans_machines)
        pause_here(warmth);
    preload_joined()->files_seen = 1;
}

/* For the gate. */
EXPORT void gpufault_before_first_call(void)
{
    struct warmth *warmth = watching();

    if (warmth)
        pause_here(warmth);
}

/* Some of our tools read the machine and make no call. */
__attribute__((constructor)) static void notice_tool(void)
{
    const char *program = (const char *)getauxval(AT_EXECFN);

    if (program && tool_named(program) && preload_joined())
        pause_before_machine();
}
