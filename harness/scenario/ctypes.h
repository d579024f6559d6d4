/* C declarations, and the values that `call` steps pass and expect. */
#pragma once

#include <glib.h>

enum { C_MAX_PARAMETERS = 32, C_MAX_BUFFER = 16 << 20 };

/* C_OPAQUE is a struct or a name that we don't know: it only occurs behind a pointer. */
enum c_base { C_VOID, C_OPAQUE, C_BOOL, C_CHAR, C_SIGNED, C_UNSIGNED, C_FLOATING };

struct c_type {
    guint8 base;     /* enum c_base. C_CHAR is plain char, signed or not as on this machine */
    guint8 size;     /* of the base, in bytes; 1 for void and opaque. Floating: 4, 8 or 16 */
    guint8 pointers; /* how many stars */
};

struct c_function {
    struct c_type result;
    unsigned parameter_count;
    struct c_type parameters[C_MAX_PARAMETERS];
    char name[];
};

/* Free with g_free(). On failure `offset` is where in `text` the error lies. */
struct c_function *c_function_parse(const char *text, unsigned *offset, GError **error);

static inline gsize c_type_size(struct c_type type)
{
    return type.pointers ? sizeof(void *) : type.size;
}

/* `char *`, whose text is what a step expects, rather than its address. */
static inline gboolean c_type_is_string(struct c_type type)
{
    return type.base == C_CHAR && type.pointers == 1;
}

static inline gboolean c_type_is_signed(struct c_type type)
{
    return !type.pointers && (type.base == C_SIGNED || (type.base == C_CHAR && CHAR_MIN < 0));
}

/* "uint32_t *", for messages. Free with g_free(). */
char *c_type_name(struct c_type type);

/* What a result or a slot must hold. Only the functions below need look inside. */
struct c_expected {
    struct c_type type; /* of one element */
    gboolean negated;   /* {not: …} */
    gboolean is_text;   /* compared up to its NUL */
    gboolean is_list;
    const GRegex *match; /* {match: …} on text, in place of `bytes` */
    const void *bytes;   /* NULL for a null string */
    gsize size;
};

/* These take what was found: a result in c_type_size() bytes, or a whole slot. If the type of the
 * result or the slot is a string, they take its text instead, and NULL for a null pointer. */
gboolean c_expected_met(const struct c_expected *expected, const void *found, gsize size);
/* The two halves of "expected true, got false". Free with g_free(). */
char *c_expected_describe(const struct c_expected *expected);
char *c_expected_describe_found(const struct c_expected *expected, const void *found, gsize size);
