/* A vendor's header, as it were, with every kind of signature. Each function returns TOY_OK only if
 * it got exactly the arguments that caller.c passes. */
#pragma once

typedef enum { TOY_OK, TOY_UNSUPPORTED = 11, TOY_WRONG, TOY_FULL, TOY_COLD, TOY_OTHER } toyStatus;

typedef struct __attribute__((aligned(8))) pair {
    float x, y;
} pair;

typedef struct __attribute__((aligned(16))) wide_pair {
    double x, y;
} wide_pair;

typedef struct mixed {
    double x;
    int y;
} mixed;

typedef struct uneven {
    float x, y;
    double z;
} uneven;

typedef struct triple {
    int x, y, z;
} triple;

typedef struct large {
    char bytes[43];
    long last;
} large;

toyStatus toyMany(int, long, int, long, int, long, int, long, int, long, int, long, int, long, int,
                  long, int, long, int, long, char, short, const char *, int *);
toyStatus toyFloats(float, int, double, float, double, float, double, float, double, float, double,
                    long);
toyStatus toyStructs(pair, wide_pair, mixed, uneven, int, int, int, int, triple, large, wide_pair,
                     pair, wide_pair, int);
float toyHalf(float);
double toyTwice(double);
unsigned long toyVersion(void);
wide_pair toySwap(wide_pair);
large toyMakeLarge(int);
toyStatus toyUnmodelled(large, double);
const char *toyGetStatusName(toyStatus);
