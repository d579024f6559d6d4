/* A program of named checks: it runs the one that its argument names, and exits 1 if that fails.
 * The tests read each CHECK(name, "machine") from the source, and run it on that machine. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(name, machine)                                                                       \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void add_##name(void)                                      \
    {                                                                                              \
        checks[check_count].text = #name;                                                          \
        checks[check_count++].function = name;                                                     \
    }                                                                                              \
    static void name(void)

#define IS(actual, expected) expect((long long)(actual), (long long)(expected), #actual, __LINE__)
#define OK(call) IS(call, 0)

static struct {
    const char *text;
    void (*function)(void);
} checks[128];
static int check_count;

static inline void expect(long long actual, long long expected, const char *text, int line)
{
    if (actual == expected)
        return;
    fprintf(stderr, "line %d: %s is %lld, not %lld\n", line, text, actual, expected);
    exit(1);
}

int main(int argc, char **argv)
{
    for (int i = 0; argc > 1 && i < check_count; i++) {
        if (strcmp(argv[1], checks[i].text) == 0) {
            checks[i].function();
            return 0;
        }
    }
    return 2;
}
