/* Machine B with some of A's differences, as the flags that a user would write. Each set is a
 * GPtrArray of struct difference, and each text lies in the pairing's arena. */
#pragma once

#include "harness/explain/differences.h"

struct recipe mixture_spell(const struct pairing *pairing, const GPtrArray *chosen);

/* Removes those that no machine can have beside the rest, such as a bus that is out of order. */
void mixture_repair(const struct pairing *pairing, GPtrArray *chosen);

/* An override brings others along, as cc does shared memory. Returns the differences that hold
 * those at B's values. */
GPtrArray *mixture_pins(const struct pairing *pairing, const GPtrArray *chosen);

/* "cc=11.0:memory=8GiB", if that after B's --gpu and a colon spells the GPUs. "" if they are B's,
 * and NULL if it takes a --gpu of its own. */
const char *mixture_overrides(const struct pairing *pairing, const GPtrArray *chosen);
