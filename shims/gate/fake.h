/* Defines handlers. The build gives each library a front_rows.h, made from its functions.def. */
#pragma once

#include "front_rows.h"
#include "shims/gate/quick.h"
#include "shims/gate/words.h"

/* For a parameter that a handler takes and does not look at. */
#define UNUSED __attribute__((unused))

/* Defines the handler of a function, and of its _ptsz and _ptds forms. It returns what its row
 * says, takes every parameter of that row, and holds no fault code. */
#define FAKE(need, name, ...) FAKE_(need, name, __VA_ARGS__)
#define FAKE_(need, name, ...)                                                                     \
    _Static_assert(HAS_ROW(name), #name " has a handler and no row in functions.def");             \
    _Static_assert(FITS_##name(__VA_ARGS__), "the parameters of " #name " differ from its row");   \
    _Static_assert(RETURNS_CODE_##name || need == NEEDS_NOTHING, #name " returns no error code");  \
    static RESULT_##name fake_##name(__VA_ARGS__);                                                 \
    static inline uintptr_t enter_##name(UNUSED const uintptr_t *words)                            \
    {                                                                                              \
        return CALL_##name(fake_##name);                                                           \
    }                                                                                              \
    static inline int quick_##name(uintptr_t a, uintptr_t b, uintptr_t c, struct world *world,     \
                                   unsigned id)                                                    \
    {                                                                                              \
        return MAY_BE_QUICK_##name                                                                 \
                   ? quick_call((const uintptr_t[]){a, b, c}, world, id, enter_##name)             \
                   : 0;                                                                            \
    }                                                                                              \
    const struct handler handler_##name = {                                                        \
        need, enter_##name, MAY_BE_QUICK_##name && need == NEEDS_DRIVER ? quick_##name : NULL};    \
    static RESULT_##name fake_##name(__VA_ARGS__)

/* Gives `name` the handler of `other`, defined above in the same file. */
#define FAKE_ALIAS(name, other) FAKE_ALIAS_(name, other)
#define FAKE_ALIAS_(name, other)                                                                   \
    _Static_assert(HAS_ROW(name), #name " has a handler and no row in functions.def");             \
    _Static_assert(SHAPE_##name == SHAPE_##other,                                                  \
                   "the parameters of " #name " differ from those of " #other);                    \
    extern const struct handler handler_##name __attribute__((alias("handler_" #other)))

/* What this library returns for one of the model's results. */
static inline int front_code(enum status status)
{
    return library_code(FRONT_API, status);
}

/* RETURNS_CODE_name is one digit where there is a row, and otherwise stays as it is. */
#define HAS_ROW(name) (sizeof SPELLING(RETURNS_CODE_##name) == sizeof "0")
#define SPELLING(text) SPELLING_(text)
#define SPELLING_(text) #text

/* Whether a parameter's declaration is of a row's kind. */
#define IS(declaration, type) __builtin_types_compatible_p(void(declaration), void(type))
#define SIZE_OF(declaration) sizeof(struct { declaration; })
#define IS_VOID(p) IS(p, void)
#define IS_BYTE(p) (IS(p, uint8_t) || IS(p, char) || IS(p, int8_t) || IS(p, bool))
#define IS_SHORT(p) (IS(p, uint16_t) || IS(p, int16_t))
#define IS_INT(p) (IS(p, int) || IS(p, unsigned))
#define IS_SIZE(p)                                                                                 \
    (IS(p, size_t) || IS(p, int64_t) || IS(p, unsigned long long) || IS(p, long long))
#define IS_FLOAT(p) IS(p, float)
#define IS_DOUBLE(p) IS(p, double)
#define IS_POINTER(p) (SIZE_OF(p) == sizeof(void *) && !IS_SIZE(p) && !IS_DOUBLE(p))
#define IS_STRING(p) IS(p, const char *)
#define IS_OUT_INT(p) (IS(p, int *) || IS(p, unsigned *))
#define IS_OUT_UNSIGNED IS_OUT_INT
#define IS_OUT_SIZE(p)                                                                             \
    (IS(p, size_t *) || IS(p, int64_t *) || IS(p, unsigned long long *) || IS(p, long long *))
#define IS_DIM3(p) IS(p, struct dim3)
/* The call itself holds the struct to the name in the row. */
#define IS_STRUCT(p, like) (SIZE_OF(p) == sizeof(like))
