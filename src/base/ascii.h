/* Character classes that do not depend on the application's locale. */
#pragma once

#include <stdbool.h>
#include <string.h>

#define DIGITS "0123456789"
#define SPACES " \t\r\n"

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* The length of the C identifier that `text` starts with, or 0. */
static inline size_t identifier_length(const char *text)
{
    if (is_digit(*text))
        return 0;
    return strspn(text, "abcdefghijklmnopqrstuvwxyz_ABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS);
}

static inline bool is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && memcmp(text, word, length) == 0;
}
