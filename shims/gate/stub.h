/* What the exports that stubs.awk writes are made of. */
#pragma once

#include "shims/gate/quick.h"
#include "shims/gate/words.h"
#include "shims/world/layout.h"

_Atomic uint8_t quick_plans[FUNCTION_COUNT];

#define STANDS_IN_FOR_A_COPY                                                                       \
    __attribute__((section(LAYOUT_REPLACED_SECTION))) char front_replaced[WORLD_PATH]

/* A function that is not modelled has no handler, so the weak reference to it stays null. */
#define MAY_BE_MODELLED(name, base)                                                                \
    extern CORE_HIDDEN __attribute__((weak)) const struct handler handler_##name, handler_##base
#define HANDLER(name, base) (&handler_##name ?: &handler_##base)

#define ENTER(id, handler, ...)                                                                    \
    gate_call(&front, id, handler, (const uintptr_t[]){__VA_ARGS__}, __builtin_return_address(0))

#define TRY_QUICKLY(...) TRY_QUICKLY_(__VA_ARGS__)
#define TRY_QUICKLY_(id, handler, a, b, c, ...)                                                    \
    struct world *world = quick_world;                                                             \
    if (quick_applies(world, id))                                                                  \
    return (handler)->quickly(a, b, c, world, id)
