/* The handlers of toy.h. */
#include "shims/gate/fake.h"
#include "tests/programs/toy/toy.h"

const struct front front = {0};

static int verdict(bool is_right)
{
    return front_code(is_right ? STATUS_SUCCESS : STATUS_INVALID_VALUE);
}

FAKE(NEEDS_DRIVER, toyMany, int a, long b, int c, long d, int e, long f, int g, long h, int i,
     long j, int k, long l, int m, long n, int o, long p, int q, long r, int s, long t, char u,
     short v, const char *w, int *out)
{
    const long got[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w[0]};

    for (*out = 0; *out < 23 && got[*out] == (*out % 2 && *out < 20 ? (long)*out << 33 : *out);)
        ++*out;
    return verdict(*out == 23);
}

FAKE(NEEDS_DRIVER, toyFloats, float a, int b, double c, float d, double e, float f, double g,
     float h, double i, float j, double k, long l)
{
    return verdict(a == 0.5F && b == -1 && c == 0.1 && d == 3 && e == 4 && f == 5 && g == 6 &&
                   h == 7 && i == 8 && j == 0.1F && k == 1e300 && l == 11);
}

FAKE(NEEDS_DRIVER, toyStructs, struct pair a, struct wide_pair b, struct mixed c, struct uneven d,
     int e, int f, int g, int h, struct triple i, struct large j, struct wide_pair k, struct pair l,
     struct wide_pair m, int n)
{
    return verdict(a.x == 1 && a.y == 2 && b.x == 3 && b.y == 4 && c.x == 5 && c.y == 6 &&
                   d.x == 7 && d.y == 8 && d.z == 9 && e == 10 && f == 11 && g == 12 && h == 13 &&
                   i.x == 14 && i.z == 16 && j.bytes[42] == 17 && j.last == 18 && k.x == 19 &&
                   k.y == 20 && l.y == 22 && m.x == 23 && m.y == 24 && n == 25);
}

FAKE(NEEDS_NOTHING, toyHalf, float value)
{
    return value / 2;
}

FAKE(NEEDS_NOTHING, toyTwice, double value)
{
    return value * 2;
}

FAKE(NEEDS_NOTHING, toyVersion, void)
{
    return (1UL << 40) + 1;
}

FAKE(NEEDS_NOTHING, toySwap, struct wide_pair pair)
{
    return (struct wide_pair){pair.y, pair.x};
}

FAKE(NEEDS_NOTHING, toyMakeLarge, int value)
{
    return (struct large){{[42] = (char)value}, -value};
}
