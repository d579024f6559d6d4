/* Finds the value of a number at which the behaviour changes. */
#pragma once

#include "harness/explain/search.h"

/* About the most runs that it takes; 0 if the difference is not of a quantity. */
unsigned edge_estimate(const struct difference *cause);

/* "fails below 101,376 bytes of shared memory (…)", or NULL unless both sides were run. `cause` is
 * one of `spelling`, under which the behaviour shows. Free with g_free(). */
char *edge_find(const struct search *search, const GPtrArray *spelling,
                const struct difference *cause);
