/* Finds a smallest set of differences under which B behaves as A does. */
#pragma once

#include "harness/explain/behaviour.h"
#include "harness/explain/mixture.h"

struct search {
    struct runs *runs;
    const struct pairing *pairing;
    const struct run *a, *b;
    struct behaviour behaviour; /* A's */
};

/* About the most runs that it takes to find so many causes. */
unsigned search_estimate(const struct search *search, unsigned causes);

/* Differences, in the pairing's order, of which none can be left out. If the runs stop first, those
 * that are still suspected. It may find that a symptom is none, and change the behaviour. */
GPtrArray *search_causes(struct search *search);

/* The causes, and those of their pins without which the behaviour is lost. */
GPtrArray *search_spelling(const struct search *search, const GPtrArray *causes);

/* The run on B with these differences, but for `without`, and with nothing that they would bring
 * along. NULL as runs_on() gives it. */
const struct run *search_isolated(const struct search *search, const GPtrArray *chosen,
                                  const struct difference *without, enum run_manner manner);
