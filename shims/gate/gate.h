/* The gate that every faked call passes: count, match rules, run the handler, trace. A front
 * describes itself in a `struct front` named `front`, and models functions with FAKE(). */
#pragma once

#include "shims/world/world.h"

#define CORE_EXPORT __attribute__((visibility("default")))

/* What must be in order before a handler runs. The front's admit() gives these their meaning. */
enum need {
    NEEDS_NOTHING, /* versions, error strings, initialisation itself */
    NEEDS_DRIVER,  /* a library that initialised */
    NEEDS_CONTEXT, /* and a usable current device, without a sticky error */
};

struct handler {
    enum need need;
    void (*function)(void);
};

struct front {
    enum api api;
    /* 0, or the error with which the call fails before its handler. */
    int (*admit)(enum need need);
    /* The index of the GPU that an API_DEVICE argument names, or with NULL of the calling thread's
     * current one; -1 if there is none. Initialises nothing. */
    int (*gpu)(const uintptr_t *argument);
    /* Sees each result of an API_ROLE_CALL function, for the last-error rules. May be NULL. */
    void (*finish)(int result);
    /* quick_plans, if a call that needs the driver stays admitted until a fault or a fork, and
     * finish() ignores a success. Otherwise NULL. */
    _Atomic uint8_t *plans;
};

extern __attribute__((visibility("hidden"))) const struct front front;

/* Defines the handler of a function and of its _ptsz and _ptds forms. It holds no fault code. */
#define FAKE_RETURNING(type, need, name, ...)                                                      \
    static type fake_##name(__VA_ARGS__);                                                          \
    const struct handler handler_##name = {need, (void (*)(void))fake_##name};                     \
    static type fake_##name(__VA_ARGS__)

#define FAKE(need, name, ...) FAKE_RETURNING(int, need, name, __VA_ARGS__)

/* Models `name` with a function that already has its signature, usually one of the core's. */
#define FAKE_AS(need, name, function)                                                              \
    const struct handler handler_##name = {need, (void (*)(void))function}

/* Gives `name` the handler of `other`, defined above in the same file. */
#define FAKE_ALIAS(name, other)                                                                    \
    extern const struct handler handler_##name __attribute__((alias("handler_" #other)))

/* Called by each export. `handler` is NULL for a function that is not modelled. `arguments` holds
 * the call's integer argument words verbatim: `count` is 6 or API_MAX_WORDS. */
CORE_EXPORT uintptr_t gate_call(const struct front *front, unsigned function,
                                const struct handler *handler, const uintptr_t *arguments,
                                unsigned count, const void *caller);

/* This process's world. Outside gpufault, a machine with no GPU and no driver. */
CORE_EXPORT struct world *core_world(void);

/* The id and the return address of the faked call that this thread is in. */
CORE_EXPORT unsigned core_function(void);
CORE_EXPORT const void *core_caller(void);

/* Where the calling thread's last error lives, for the runtime of this major version. */
CORE_EXPORT int *core_last_error(enum api api, int major);

/* The release of the statically linked runtime that a fake of this major version stands in for, or
 * 0. The preload sets it. */
CORE_EXPORT int core_adopted_cudart(int major);
CORE_EXPORT void core_adopt_cudart(int release);

/* A clearable error that the calling thread's next …GetLastError would return, or 0. */
CORE_EXPORT int core_pending_error(enum api *api);

/* Fills the world's crash_stack on a fatal signal from now on, if the harness asked for stacks. The
 * first GPU call does this too; a warm worker does it once for all its cases. */
CORE_EXPORT void core_catch_crashes(void);
