#pragma once

#include "base/why.h"

#include <stdlib.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))

/* Makes room for element number `count` of an array that grows by doubling. Returns the array, or
 * NULL when memory runs out, which leaves the old one as it was. */
static inline void *array_grow(void *array, size_t count, size_t *capacity, size_t element_size)
{
    if (count < *capacity)
        return array;
    size_t larger = count ? 2 * count : 16;
    void *grown = realloc(array, larger * element_size);
    if (!grown)
        return (void)fail_memory(), NULL;
    *capacity = larger;
    return grown;
}
