/* Finds the nearest known name by edit distance. */
#include "harness/input/suggest.h"

#include <stdlib.h>
#include <string.h>

enum { COMPARED = 96 }; /* longer names are compared by their start */

/* Tracing its comparisons would take nearly all of a fuzzer's time. */
#ifdef __clang__
#define NOT_FUZZED __attribute__((no_sanitize("coverage")))
#else
#define NOT_FUZZED
#endif

/* Insertions, deletions, substitutions and swaps of neighbours each cost one. */
NOT_FUZZED static unsigned distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, COMPARED), columns = strnlen(b, COMPARED);
    unsigned char cost[COMPARED + 1][COMPARED + 1];

    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int differs = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[j - 1]);
            int best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + differs);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *suggest_nearest(const char *name, const char *const *known)
{
    const char *nearest = NULL;
    unsigned least = G_MAXUINT;

    for (; *known; known++) {
        /* No distance is less than the difference in length. */
        if ((unsigned)abs((int)strnlen(name, COMPARED) - (int)strnlen(*known, COMPARED)) >= least)
            continue;
        unsigned cost = distance(name, *known);
        if (cost < least) {
            least = cost;
            nearest = *known;
        }
    }
    return nearest;
}

gboolean suggest_is_slip(const char *name, const char *known)
{
    return distance(name, known) <= (strlen(known) > 6 ? 2U : 1U);
}

gboolean suggest_unknown(GError **error, const char *what, const char *name,
                         const char *const *known)
{
    const char *nearest = suggest_nearest(name, known);

    if (nearest)
        g_set_error(error, HARNESS_ERROR, 0, "unknown %s '%.200s'; did you mean '%s'?", what, name,
                    nearest);
    else
        g_set_error(error, HARNESS_ERROR, 0, "unknown %s '%.200s'", what, name);
    return FALSE;
}
