/* Stands between the kernel and the program's actions for fatal signals, and shows the program only
 * what it has set. Each handler gets an entry point for good, so that nothing here changes when a
 * child of vfork resets its signals, or when a library chains to the handler that it replaced. */
#include <sys/syscall.h>
#include <unistd.h>

#include "shims/loader/preload/fatal.h"
#include "shims/loader/preload/frames.h"
#include "shims/loader/preload/preload.h"
#include "shims/loader/preload/spare.h"
#include "shims/world/crashes.h"

// clang-format off
#define ENTRIES(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
// clang-format on
#define DECLARE(index) static signal_handler entry_##index;
#define ADDRESS(index) entry_##index,

ENTRIES(DECLARE)
static signal_handler *const entries[] = {ENTRIES(ADDRESS)};
enum { ENTRY_COUNT = sizeof entries / sizeof *entries };

static struct {
    signal_handler *_Atomic handler;
    unsigned flags; /* of those that we change */
} wrapped[ENTRY_COUNT];

static int real_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    return NEXT(sigaction)(number, action, old);
}

static void enter(int index, int number, siginfo_t *info, void *context)
{
    frames_recover(info);
    if (wrapped[index].flags & SA_RESETHAND)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    fatal_handled(wrapped[index].handler, number, info, context);
}

#define DEFINE(index)                                                                              \
    static void entry_##index(int number, siginfo_t *info, void *context)                          \
    {                                                                                              \
        enter(index, number, info, context);                                                       \
    }
ENTRIES(DEFINE)

/* With no entry left, the action stays as it is. */
static void wrap(struct sigaction *action)
{
    static atomic_int used;
    unsigned flags = action->sa_flags & (SA_SIGINFO | SA_RESETHAND);
    int index = 0;

    if (action->sa_handler == SIG_DFL) {
        *action =
            (struct sigaction){.sa_sigaction = fatal_default, .sa_flags = SA_SIGINFO | SA_ONSTACK};
        return;
    }
    if (action->sa_handler == SIG_IGN || action->sa_sigaction == fatal_default)
        return;
    while (index < ENTRY_COUNT && entries[index] != action->sa_sigaction &&
           (wrapped[index].handler != action->sa_sigaction || wrapped[index].flags != flags))
        index++;
    if (index == ENTRY_COUNT) {
        if (used >= ENTRY_COUNT || (index = used++) >= ENTRY_COUNT)
            return;
        wrapped[index].flags = flags;
        wrapped[index].handler = action->sa_sigaction;
    }
    action->sa_sigaction = entries[index];
    action->sa_flags |= SA_SIGINFO;
}

static void unwrap(struct sigaction *action)
{
    if (action->sa_sigaction == fatal_default) {
        action->sa_handler = SIG_DFL;
        action->sa_flags = 0;
    }
    for (int index = 0; index < ENTRY_COUNT; index++) {
        if (action->sa_sigaction == entries[index]) {
            action->sa_sigaction = wrapped[index].handler;
            action->sa_flags = (int)((action->sa_flags & ~SA_SIGINFO) | wrapped[index].flags);
        }
    }
}

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    struct sigaction own;

    if (!crashes_is_fatal(number))
        return real_sigaction(number, action, old);
    if (action) {
        own = *action;
        wrap(&own);
    }
    int result = real_sigaction(number, action ? &own : NULL, old);
    if (result == 0 && old)
        unwrap(old);
    return result;
}

/* Takes over an action that was set behind our back. */
static void adopt(int number)
{
    struct sigaction action = {.sa_handler = SIG_IGN};

    if (real_sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
        sigaction(number, &action, NULL);
}

static sighandler_t after_setting(int number, sighandler_t previous)
{
    struct sigaction old = {.sa_handler = previous};

    if (crashes_is_fatal(number))
        adopt(number);
    unwrap(&old);
    return old.sa_handler;
}

/* libc's do not go through its sigaction's symbol. Not all of them are declared. */
#define SETTER(name)                                                                               \
    EXPORT sighandler_t wrap_##name(int number, sighandler_t handler) __asm__(#name);              \
    sighandler_t wrap_##name(int number, sighandler_t handler)                                     \
    {                                                                                              \
        static void *_Atomic next;                                                                 \
                                                                                                   \
        return after_setting(number,                                                               \
                             ((__typeof__(&signal))preload_next(&next, #name))(number, handler));  \
    }

// clang-format off
SETTER(signal) SETTER(__sysv_signal) SETTER(sysv_signal) SETTER(bsd_signal) SETTER(sigset)

EXPORT __attribute__((constructor)) void gpufault_catch_crashes(void)
// clang-format on
{
    static const int fatal[] = {CRASH_SIGNALS};
    static atomic_bool is_catching;

    if (atomic_exchange(&is_catching, true))
        return;
    spare_stack_for_main();
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++) {
        uint64_t present[4] = {0};

        /* ThreadSanitizer's sigaction does not admit to its own handlers. */
        if (fatal_has_sanitizer())
            syscall(SYS_rt_sigaction, fatal[i], NULL, present, sizeof(uint64_t));
        if (!present[0])
            adopt(fatal[i]);
    }
}
