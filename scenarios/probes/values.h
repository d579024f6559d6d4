/* Values as scenarios write them: 5, 1.5, true, None, 'text', dtype, cpu, fake, gpu:1, [1 2 'a'],
 * and ? for a kind that the library does not know. */
#pragma once

#include <devcap/dispatch.h>

#include <stdio.h>

/* Reads a NULL-terminated list of "5" or "z=7". The results last as long as the process. */
const devcap_argument *read_arguments(const char *const *words, size_t *count);

void write_value(FILE *out, const devcap_value *value);
