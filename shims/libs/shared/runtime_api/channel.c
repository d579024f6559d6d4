/* The one export that returns a struct, which the ordinary stubs cannot do. */
#include "shims/libs/shared/runtime_api/runtime.h"

#ifdef FRONT_HIP
#define NAME hipCreateChannelDesc
#define ID FUNCTION_hipCreateChannelDesc
#else
#define NAME cudaCreateChannelDesc
#define ID FUNCTION_cudaCreateChannelDesc
#endif

struct channel {
    int x, y, z, w, kind;
};

static void describe(int x, int y, int z, int w, int kind, struct channel *channel)
{
    *channel = (struct channel){x, y, z, w, kind};
}

CORE_EXPORT struct channel NAME(int x, int y, int z, int w, int kind) {
    static const struct handler handler = {NEEDS_NOTHING, (void (*)(void))describe};
    struct channel channel = {0};
    const uintptr_t arguments[] = {x, y, z, w, kind, (uintptr_t)&channel};

    gate_call(&front, ID, &handler, arguments, 6, __builtin_return_address(0));
    return channel;
}
