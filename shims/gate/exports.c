/* A front's exports: for each row of the API that ROWS_OF names, a stub that enters the gate.
 * The linker's version script keeps those that belong to the front's major version. */
#include "shims/gate/quick.h"

typedef uintptr_t word;

_Atomic uint8_t quick_plans[FUNCTION_COUNT];

#define NARROW_PARAMETERS word a, word b, word c, word d, word e, word f
#define NARROW_ARGUMENTS a, b, c, d, e, f
#define WIDE_PARAMETERS                                                                            \
    NARROW_PARAMETERS, word g, word h, word i, word j, word k, word l, word m, word n, word o,     \
        word p
#define WIDE_ARGUMENTS NARROW_ARGUMENTS, g, h, i, j, k, l, m, n, o, p

/* A function that is not modelled has no handler, so the weak reference to it stays null. */
#define ROW(api, name, base, ...)                                                                  \
    extern const struct handler handler_##name __attribute__((weak, visibility("hidden")));        \
    extern const struct handler handler_##base __attribute__((weak, visibility("hidden")));
#include "shims/world/rows.h"

#define HANDLER(name, base) (&handler_##name ?: &handler_##base)

#define ENTER(words)                                                                               \
    static inline word enter_##words(words##_PARAMETERS, unsigned id,                              \
                                     const struct handler *handler, const void *caller)            \
    {                                                                                              \
        const word arguments[] = {words##_ARGUMENTS};                                              \
        return gate_call(&front, id, handler, arguments, sizeof arguments / sizeof a, caller);     \
    }
ENTER(NARROW)
ENTER(WIDE)

static __attribute__((noinline)) word enter_quickly(word a, word b, word c, struct world *world,
                                                    unsigned id, const struct handler *handler)
{
    return quick_call(a, b, c, world, id, handler);
}

#define STUB(words, name, base, may_be_quick)                                                      \
    CORE_EXPORT word name(words##_PARAMETERS)                                                      \
    {                                                                                              \
        struct world *world = (may_be_quick) ? quick_world : NULL;                                 \
        if (quick_applies(world, FUNCTION_##name))                                                 \
            return enter_quickly(a, b, c, world, FUNCTION_##name, HANDLER(name, base));            \
        return enter_##words(words##_ARGUMENTS, FUNCTION_##name, HANDLER(name, base),              \
                             __builtin_return_address(0));                                         \
    }
#define STUB_NARROW(name, base)                                                                    \
    STUB(NARROW, name, base, ROW_API == API_CUDART || ROW_API == API_HIP)
#define STUB_WIDE(name, base) STUB(WIDE, name, base, false)
#define STUB_OWN(name, base)
#define ROW(api, name, base, plain, since, until, version, role, words, ...)                       \
    STUB_##words(name, base)
#include "shims/world/rows.h"
