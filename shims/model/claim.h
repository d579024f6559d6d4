/* A thread's claim on its launches, which compute.h describes. */
#pragma once

#include "shims/world/joined.h"

/* device.py has the same members. */
struct claim {
    uint32_t launches; /* whose results have not been written */
    bool is_open;
    bool has_guessed; /* whether the host has read the device since one of those */
};

extern CORE_HIDDEN __thread struct claim this_claim;
