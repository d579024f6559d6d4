/* One call on its way through the gate. */
#pragma once

#include "shims/gate/gate.h"

struct gate_request {
    const struct front *front;
    const struct handler *handler;
    const uintptr_t *arguments;
    unsigned function;
    struct api_function row;
    const void *caller;
};
