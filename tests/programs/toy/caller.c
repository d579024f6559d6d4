/* Calls each function of toy.h, and prints what it got. */
#include <stdio.h>

#include "tests/programs/toy/toy.h"

#define WIDE(n) ((long)(n) << 33)

int main(void)
{
    const large big = {{[42] = 17}, 18};
    int count = 0;
    int many = toyMany(0, WIDE(1), 2, WIDE(3), 4, WIDE(5), 6, WIDE(7), 8, WIDE(9), 10, WIDE(11), 12,
                       WIDE(13), 14, WIDE(15), 16, WIDE(17), 18, WIDE(19), 20, 21, "\026", &count);

    printf("many %d %d\n", many, count);
    for (long last = 11; last <= 12; last++)
        printf("floats %d\n", toyFloats(0.5F, -1, 0.1, 3, 4, 5, 6, 7, 8, 0.1F, 1e300, last));
    printf("structs %d\n",
           toyStructs((pair){1, 2}, (wide_pair){3, 4}, (mixed){5, 6}, (uneven){7, 8, 9}, 10, 11, 12,
                      13, (triple){14, 15, 16}, big, (wide_pair){19, 20}, (pair){21, 22},
                      (wide_pair){23, 24}, 25));
    printf("results %g %g %lx %g %d %ld\n", toyHalf(3), toyTwice(0.25), toyVersion(),
           toySwap((wide_pair){1, 2}).x, toyMakeLarge(5).bytes[42], toyMakeLarge(5).last);
    printf("unmodelled %s, %s\n", toyGetStatusName(toyUnmodelled(big, 1)), toyGetStatusName(7));
    return 0;
}
