/* Names the code that a failure is about in a way that outlasts its line numbers, so that a
 * baseline can tell a bug that has moved from another in the same function. */
#pragma once

#include "harness/judge/crashes.h"
#include "harness/judge/trial.h"

/* Each starts a line of the result's `anchors`, and a hash follows. */
#define ANCHOR_STEP "step "
#define ANCHOR_CRASH "crash "
#define ANCHOR_CALL "call "
#define ANCHOR_LATER "later "

/* The sites are frames, or NULL. One whose source cannot be read gets no anchor. */
void anchors_add(struct trial *trial, struct symbols *symbols, const char *crash_site,
                 const char *call_site);

/* A result shows only a case's first crash. This notes another, which must not hide behind it. */
void anchors_add_later(struct trial *trial, struct symbols *symbols, const struct crash *crash);
