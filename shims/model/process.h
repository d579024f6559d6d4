/* The state of this process and its threads that the model's files share. Libraries never see it.
 */
#pragma once

#include "shims/world/joined.h"

enum { RUNTIME_COPIES = 3 };

/* Kept small: it is initial-exec TLS, of which a dlopen'ed library gets little. */
struct thread {
    struct context *current[VENDOR_COUNT];
    struct context *admitted; /* of the call in progress */
    struct pushed *pushed[VENDOR_COUNT];
    uint8_t capture_mode;
    bool is_in_callback, is_in_effect;
    bool is_in_claimed; /* an effect of work that compute.h covers */
    bool is_retrying;   /* the thread of retry.c */
    int last_error[VENDOR_COUNT][RUNTIME_COPIES];
};

extern CORE_HIDDEN __thread struct thread this_thread;

/* One lock for contexts, memory and kernels. No query takes it. It is recursive, and survives
 * fork(). */
void process_lock(void);
void process_unlock(void);
void process_unlock_scope(const int *unused);

/* Holds the lock until the end of the enclosing block. */
#define PROCESS_LOCKED                                                                             \
    const int locked __attribute__((cleanup(process_unlock_scope), unused)) = (process_lock(), 0)
