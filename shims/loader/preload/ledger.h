/* Keeps account of the files that a command uses before its pause. That part runs once for many
 * cases, so it must neither leave a file for the rest nor depend on one that the rest changes. */
#pragma once

#include "shims/world/warmth.h"

enum ledger_use {
    LEDGER_LOOKS = 1 << 0, /* which is all that a call does if it fails */
    LEDGER_WRITES = 1 << 1,
    LEDGER_APPENDS = 1 << 2,
    LEDGER_MAKES = 1 << 3, /* a file that cannot have been there */
    LEDGER_REMOVES = 1 << 4,
};

/* Call it after each use of a path. `opened` is the descriptor that can now read it, or -1. */
void ledger_enter(const char *path, unsigned uses, int opened);

/* At the pause: doubts a file that has been both looked at and changed. */
void ledger_settle(struct warmth *warmth);
