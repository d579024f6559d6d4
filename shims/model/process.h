/* The state of this process and its threads that the core's files share. Fronts never see it. */
#pragma once

#include "shims/gate/gate.h"

enum { VENDOR_COUNT = WORLD_AMD + 1, RUNTIME_COPIES = 3 };

/* Kept small: it is initial-exec TLS, of which a dlopen'ed library gets little. */
struct thread {
    struct context *current[VENDOR_COUNT];
    struct context *admitted; /* of the call in progress */
    struct pushed *pushed[VENDOR_COUNT];
    const void *caller;
    unsigned function;
    int capture_mode;
    int last_error[VENDOR_COUNT][RUNTIME_COPIES];
};

/* Marks what a process's first GPU call touches. Together it is one page for a fork to copy. */
#define PROCESS_HOT __attribute__((section(".data.hot")))

extern __attribute__((visibility("hidden"))) __thread struct thread this_thread;
extern __attribute__((visibility("hidden"))) struct world *this_world;
extern __attribute__((visibility("hidden"))) atomic_bool process_touched;

/* One lock for contexts, memory and kernels. No query takes it. It is recursive, and survives
 * fork(). */
void process_lock(void);
void process_unlock(void);
void process_unlock_scope(const int *unused);

/* Holds the lock until the end of the enclosing block. */
#define PROCESS_LOCKED                                                                             \
    const int locked __attribute__((cleanup(process_unlock_scope), unused)) = (process_lock(), 0)
