/* How arguments and results of any type cross the gate: as 64-bit words. For each kind of
 * parameter, an export makes WORDS_ of an argument, which its handler takes AS_ that kind. The
 * handler then GIVE_s a word, FROM_ which the export has its result. stubs.awk writes the uses. */
#pragma once

#include <stdint.h>
#include <string.h>

static inline uintptr_t words_of_bits(const void *value, size_t size)
{
    uintptr_t word = 0;

    memcpy(&word, value, size);
    return word;
}

#define WORD_AS(type, word)                                                                        \
    ((union {                                                                                      \
        uintptr_t bits;                                                                            \
        type value;                                                                                \
    }){.bits = (word)})                                                                            \
        .value

#define WORDS_BYTE(value) (uintptr_t)(value)
#define WORDS_SHORT WORDS_BYTE
#define WORDS_INT WORDS_BYTE
#define WORDS_SIZE WORDS_BYTE
#define WORDS_POINTER WORDS_BYTE
#define WORDS_FLOAT(value) words_of_bits(&(float){value}, sizeof(float))
#define WORDS_DOUBLE(value) words_of_bits(&(double){value}, sizeof(double))
#define WORDS_DIM3(value) (value).x | (uintptr_t)(value).y << 32, (value).z
#define WORDS_STRUCT(name, value) (uintptr_t)(&(value))

#define AS_BYTE(at) (uint8_t)(words[at])
#define AS_SHORT(at) (uint16_t)(words[at])
#define AS_INT(at) (int)(words[at])
#define AS_SIZE(at) words[at]
#define AS_POINTER(at) (void *)(words[at])
#define AS_FLOAT(at) WORD_AS(float, words[at])
#define AS_DOUBLE(at) WORD_AS(double, words[at])
#define AS_DIM3(at) ((struct dim3){words[at], words[at] >> 32, words[(at) + 1]})
#define AS_STRUCT(name, at) (*(const struct name *)words[at])

#define GIVE_VOID(call) ((call), 0)
#define GIVE_BYTE WORDS_BYTE
#define GIVE_SHORT WORDS_SHORT
#define GIVE_INT WORDS_INT
#define GIVE_SIZE WORDS_SIZE
#define GIVE_POINTER WORDS_POINTER
#define GIVE_FLOAT WORDS_FLOAT
#define GIVE_DOUBLE WORDS_DOUBLE
/* The word after the arguments says where a struct goes. */
#define GIVE_STRUCT(name, at, call) (*(struct name *)words[at] = (call), 0)

#define FROM_BYTE(word) (uint8_t)(word)
#define FROM_SHORT(word) (uint16_t)(word)
#define FROM_INT(word) (int)(word)
#define FROM_SIZE(word) (word)
#define FROM_POINTER(word) (const void *)(word)
#define FROM_FLOAT(word) WORD_AS(float, word)
#define FROM_DOUBLE(word) WORD_AS(double, word)
