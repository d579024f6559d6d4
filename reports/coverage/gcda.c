/* A .gcda file is a header and then records of a tag, a length and 32-bit words. */
#include "reports/coverage/gcda.h"

#include <string.h>

enum {
    MAGIC = 0x67636461,
    TAG_FUNCTION = 0x01000000,
    TAG_ARCS = 0x01a10000,
    FUNCTION_WORDS = 3,
    MAX_COUNTER_WORDS = 1 << 24, /* in one file, since a run of zeros takes no room there */
};

struct function {
    guint32 identity[FUNCTION_WORDS]; /* an id and two checksums */
    size_t count;
    guint64 counters[];
};

struct gcda {
    guint32 header[4];
    unsigned header_words; /* 0 until a file is added */
    unsigned length_unit;  /* what a record's length counts for each word */
    GHashTable *functions; /* by id: programs that share an object may each lack inline functions */
};

struct gcda *gcda_new(void)
{
    struct gcda *sum = g_new0(struct gcda, 1);

    sum->functions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return sum;
}

void gcda_free(struct gcda *sum)
{
    g_hash_table_unref(sum->functions);
    g_free(sum);
}

static gboolean read_header(struct gcda *sum, const guint32 *words, size_t count)
{
    if (count < 4 || words[0] != MAGIC)
        return FALSE;
    if (sum->header_words)
        return memcmp(sum->header, words, sizeof(struct gcov_header)) == 0;

    /* gcc 12 ("B2") added a checksum, and counts lengths in bytes. */
    gboolean is_recent = words[1] >> 16 >= ('B' << 8 | '2');
    sum->header_words = is_recent ? 4 : 3;
    sum->length_unit = is_recent ? 4 : 1;
    memcpy(sum->header, words, sizeof(sum->header));
    return TRUE;
}

/* `words` is NULL for counters that are all zero. */
static gboolean add_arcs(struct gcda *sum, const guint32 *identity, const guint32 *words,
                         size_t count)
{
    struct function *function = g_hash_table_lookup(sum->functions, GUINT_TO_POINTER(identity[0]));

    if (!function) {
        function = g_malloc0(sizeof(*function) + count * sizeof(guint64));
        memcpy(function->identity, identity, sizeof(function->identity));
        function->count = count;
        g_hash_table_insert(sum->functions, GUINT_TO_POINTER(identity[0]), function);
    }
    if (function->count != count)
        return FALSE;
    for (size_t i = 0; words && i < count; i++)
        function->counters[i] += words[2 * i] | (guint64)words[2 * i + 1] << 32;
    return TRUE;
}

gboolean gcda_add(struct gcda *sum, const void *bytes, size_t length)
{
    const guint32 *words = bytes, *identity = NULL;
    size_t count = length / sizeof(guint32), budget = MAX_COUNTER_WORDS;

    if (!read_header(sum, words, count))
        return FALSE;
    for (size_t at = sum->header_words; at + 2 <= count && words[at];) {
        guint32 tag = words[at];
        gint64 size = (gint32)words[at + 1] / (int)sum->length_unit;
        size_t stored = MAX(size, 0), meant = ABS(size); /* negative: so many zeros, left out */

        at += 2;
        if (stored > count - at || meant > budget)
            return FALSE;
        budget -= meant;
        if (tag == TAG_FUNCTION)
            identity = stored == FUNCTION_WORDS ? words + at : NULL;
        else if (tag == TAG_ARCS &&
                 !(identity && add_arcs(sum, identity, stored ? words + at : NULL, meant / 2)))
            return FALSE;
        at += stored;
    }
    return TRUE;
}

static void put(GByteArray *out, guint32 word)
{
    g_byte_array_append(out, (const guint8 *)&word, sizeof(word));
}

GBytes *gcda_bytes(const struct gcda *sum)
{
    GHashTableIter iterator;
    struct function *function;

    if (!sum->header_words)
        return NULL;

    GByteArray *out = g_byte_array_new();
    for (unsigned i = 0; i < sum->header_words; i++)
        put(out, sum->header[i]);
    g_hash_table_iter_init(&iterator, sum->functions);
    while (g_hash_table_iter_next(&iterator, NULL, (void **)&function)) {
        put(out, TAG_FUNCTION);
        put(out, FUNCTION_WORDS * sum->length_unit);
        for (unsigned i = 0; i < FUNCTION_WORDS; i++)
            put(out, function->identity[i]);
        put(out, TAG_ARCS);
        put(out, function->count * 2 * sum->length_unit);
        for (size_t i = 0; i < function->count; i++) {
            put(out, function->counters[i]);
            put(out, function->counters[i] >> 32);
        }
    }
    put(out, 0);
    return g_byte_array_free_to_bytes(out);
}
