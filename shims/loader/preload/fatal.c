/* Records fatal signals. Runtimes such as the JVM take thousands and carry on, so one that the
 * program handles is a crash only if its thread or program ends inside the handler. */
#include "shims/loader/preload/fatal.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>
#include <unwind.h>

#include "shims/loader/preload/frames.h"
#include "shims/loader/preload/preload.h"
#include "shims/world/crashes.h"
#include "shims/world/stack.h"

#ifdef __aarch64__
#define PC(context) ((context)->uc_mcontext.pc)
#define SP(context) ((context)->uc_mcontext.sp)
#define CALLER(context) ((context)->uc_mcontext.regs[30])
enum { PUSHED_BY_CALL = 0 };
#else
#define PC(context) ((context)->uc_mcontext.gregs[REG_RIP])
#define SP(context) ((context)->uc_mcontext.gregs[REG_RSP])
#define CALLER(context) (*(const greg_t *)SP(context))
enum { PUSHED_BY_CALL = 8 };
#endif

struct delivery {
    int number;
    const siginfo_t *info;
    ucontext_t *context;
    struct world_crash *crash; /* once it has one */
    pid_t pid;                 /* whose handler got it */
};

/* The signal that this thread's handler has not returned from. A longjmp leaves it stale. */
static __thread __attribute__((tls_model("initial-exec"))) struct delivery pending;

EXPORT __attribute__((weak)) void __sanitizer_set_report_path(const char *path);

bool fatal_has_sanitizer(void)
{
    return __sanitizer_set_report_path;
}

/* A program's spare stack may hold its handler and little more. */
static bool has_room_to_unwind(void)
{
    enum { NEEDED = 12 << 10 };
    stack_t stack;

    return syscall(SYS_sigaltstack, NULL, &stack) != 0 || !(stack.ss_flags & SS_ONSTACK) ||
           (char *)&stack - (char *)stack.ss_sp >= NEEDED;
}

static void record_frames(char *text, ucontext_t *context, bool is_bad_call)
{
    uintptr_t pc = PC(context);

    /* A call through a bad pointer has no frame, so the unwinder is shown its caller's. */
    if (is_bad_call) {
        PC(context) = CALLER(context) - 1;
        SP(context) += PUSHED_BY_CALL;
    }
    stack_record(text, (const void *)PC(context), 1);
    if (is_bad_call) {
        PC(context) = pc;
        SP(context) -= PUSHED_BY_CALL;
    }
}

static void record(struct delivery *delivery, enum world_crash_state state)
{
    enum { NEAR = 64 << 10 };
    struct world *world = preload_joined();
    bool is_new = !delivery->crash;

    if (is_new && world)
        delivery->crash =
            crashes_add(world, getpid(), delivery->number, program_invocation_short_name);
    if (!delivery->crash)
        return;
    delivery->crash->state = state;

    bool is_access = delivery->number == SIGSEGV && delivery->info->si_code > 0;
    uintptr_t address = (uintptr_t)delivery->info->si_addr;
    delivery->crash->overflowed = is_access && address - SP(delivery->context) + NEAR < 2 * NEAR;
    if (is_new && has_room_to_unwind())
        record_frames(delivery->crash->text, delivery->context,
                      is_access && address == (uintptr_t)PC(delivery->context));
}

static _Unwind_Reason_Code find_handler(struct _Unwind_Context *frame, void *found)
{
    *(bool *)found = _Unwind_GetRegionStart(frame) == (uintptr_t)fatal_handled;
    return *(bool *)found ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static bool is_in_handler(void)
{
    bool found = false;

    if (!pending.number)
        return false;
    /* Only a handler runs on a spare stack. */
    if (!has_room_to_unwind())
        return true;
    _Unwind_Backtrace(find_handler, &found);
    return found;
}

void fatal_default(int number, siginfo_t *info, void *context)
{
    static const uint64_t default_action[4];
    struct delivery own = {.number = number, .info = info, .context = context};

    frames_recover(info);
    /* A handler that raises the signal again, or aborts, is not where the crash was. */
    record(is_in_handler() ? &pending : &own, WORLD_CRASH_DIED);
    /* It is taken when this returns, so a core file shows the place. */
    syscall(SYS_rt_sigaction, number, default_action, NULL, sizeof(uint64_t));
    tgkill(getpid(), gettid(), number);
}

__attribute__((noinline)) void fatal_handled(signal_handler *handler, int number, siginfo_t *info,
                                             void *context)
{
    /* Until the program has mended one, a handler may leave by a way that we cannot see. */
    enum { MOST_UNMENDED = 8 };
    static atomic_int unmended[NSIG];
    struct delivery outer = pending;
    struct world *world = preload_joined();
    int saved = errno;

    pending = (struct delivery){number, info, context, NULL, getpid()};
    if (world && world->recording.stacks && !fatal_has_sanitizer() &&
        unmended[number] < MOST_UNMENDED) {
        unmended[number]++;
        record(&pending, WORLD_CRASH_CAUGHT);
    }
    struct world_crash *crash = pending.crash;
    errno = saved;
    handler(number, info, context);
    if (crash && crash->state == WORLD_CRASH_CAUGHT) {
        unmended[number] = number == SIGABRT ? 0 : MOST_UNMENDED;
        crashes_withdraw(world, crash);
    }
    pending = outer;
}

/* The destructor sees exit(), also where libc calls that itself. */
__attribute__((destructor)) void fatal_leaving(void)
{
    /* A handler's child is only its helper, and after vfork() shares its memory. */
    if (is_in_handler() && pending.pid == getpid())
        record(&pending, WORLD_CRASH_EXITED);
}

/* dlsym is not safe in a handler or after vfork, so this is found now. */
static __typeof__(&_exit) real_exit;

__attribute__((constructor)) static void find_exit(void)
{
    real_exit = NEXT(_exit);
}

EXPORT void _exit(int status)
{
    fatal_leaving();
    (real_exit ?: NEXT(_exit))(status);
    __builtin_unreachable();
}

EXPORT void _Exit(int status)
{
    _exit(status);
}

EXPORT void quick_exit(int status)
{
    fatal_leaving();
    NEXT(quick_exit)(status);
    __builtin_unreachable();
}

EXPORT void pthread_exit(void *result)
{
    fatal_leaving();
    NEXT(pthread_exit)(result);
    __builtin_unreachable();
}

EXPORT void thrd_exit(int result)
{
    fatal_leaving();
    NEXT(thrd_exit)(result);
    __builtin_unreachable();
}
