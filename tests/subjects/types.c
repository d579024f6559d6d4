/* Functions of every shape that a `call` step can pass and check. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ECHO(name, type)                                                                           \
    type echo_##name(type value)                                                                   \
    {                                                                                              \
        return value;                                                                              \
    }

ECHO(bool, bool)
ECHO(char, char)
ECHO(int8, int8_t)
ECHO(uint16, uint16_t)
ECHO(int, int)
ECHO(int64, int64_t)
ECHO(uint64, uint64_t)
ECHO(float, float)
ECHO(double, double)
ECHO(extended, long double)
ECHO(text, const char *)

double mix(int8_t a, float b, int64_t c, double d, int e, int f, int g, int h, int i, float j)
{
    return a + b + (double)c + d + e + f + g + h + i + j;
}

long sum(const int *values, size_t count)
{
    long total = 0;

    while (count--)
        total += values[count];
    return total;
}

void squares(int *out, size_t count)
{
    for (size_t i = 0; i < count; i++)
        out[i] = (int)(i * i);
}

int join(char *out, size_t size, const char *const *words)
{
    int length = 0;

    for (; *words && (size_t)length < size; words++)
        length += snprintf(out + length, size - length, "<%s>", *words);
    return length;
}

struct box {
    int content;
};

void box_new(struct box **box, int content)
{
    static struct box only;

    only.content = content;
    *box = &only;
}

int box_content(const struct box *box)
{
    return box->content;
}

void name_of(const char **name)
{
    *name = "a name";
}

size_t length_of(const char *text)
{
    return strlen(text);
}
