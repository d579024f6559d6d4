/* Unwinds, and finds the module of each address. */
#include "shims/world/stack.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#pragma weak gpufault_python_frames

enum { MAX_FRAMES = 64 };

size_t stack_format_address(const void *address, char *out, size_t size)
{
    static char resolved[PATH_MAX];
    const char *module = "?";
    uintptr_t base = 0;
    struct link_map *map;
    Dl_info info;

    if (dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP)) {
        base = map->l_addr;
        module = map->l_name;
        /* Threads may all write the same name, which ThreadSanitizer would see in readlink(). */
        if (!*module && (resolved[0] || syscall(SYS_readlinkat, AT_FDCWD, "/proc/self/exe",
                                                resolved, sizeof resolved - 1) > 0))
            module = resolved;
    }
    int length = snprintf(out, size, "%zx %s\n", (size_t)((uintptr_t)address - base), module);
    if (length < 0 || (size_t)length >= size) {
        out[0] = '\0';
        return 0;
    }
    return length;
}

struct frames {
    const void *addresses[MAX_FRAMES];
    int count;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    struct frames *frames = data;
    const void *address = (const void *)_Unwind_GetIP(context);

    if (address)
        frames->addresses[frames->count++] = address;
    return frames->count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

void stack_record(char out[WORLD_STACK], const void *first, int adjust)
{
    struct frames frames = {0};
    int at = 0;

    /* Not backtrace(), which loads a library, as a signal handler must not. */
    _Unwind_Backtrace(add_frame, &frames);
    while (at < frames.count && frames.addresses[at] != first)
        at++;
    size_t used = gpufault_python_frames ? gpufault_python_frames(out, STACK_PYTHON_SIZE) : 0;
    used += stack_format_address((const char *)first + adjust, out + used, WORLD_STACK - used);
    while (++at < frames.count)
        used += stack_format_address(frames.addresses[at], out + used, WORLD_STACK - used);
}
