/* Writes the trace, the call sites and the stacks that the harness asked for. */
#include "shims/gate/record.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

#include "shims/world/format.h"

enum { MAX_FRAMES = 64 };

/* Opened for each line: programs close descriptors that they don't know. O_RDWR keeps a FIFO
 * without a reader from blocking the open or raising SIGPIPE. */
static void append(const char *path, const char *line)
{
    int saved = errno;
    int fd = open(path, O_RDWR | O_APPEND | O_CLOEXEC | O_NOCTTY);

    if (fd < 0 || TEMP_FAILURE_RETRY(write(fd, line, strlen(line))) < 0)
        world_note(this_world, WORLD_NOTE_WARNING, "some calls could not be written to the trace");
    if (fd >= 0)
        close(fd);
    errno = saved;
}

void record_trace(const struct gate_request *request, unsigned injected, const int *result)
{
    char line[1024];

    if (!this_world->recording.trace_path[0])
        return;
    const struct world_call call = {
        request->function, injected, result != NULL, result ? *result : 0, {0}};
    world_format_call(&call, request->arguments, line, sizeof line - 1);
    strcat(line, "\n");
    append(this_world->recording.trace_path, line);
}

/* "HEX_ADDRESS MODULE\n". Returns its length, or 0 if it does not fit. */
static size_t format_address(const void *address, char *out, size_t size)
{
    static char resolved[PATH_MAX];
    const char *module = "?";
    uintptr_t base = 0;
    struct link_map *map;
    Dl_info info;

    if (dladdr1(address, &info, (void **)&map, RTLD_DL_LINKMAP)) {
        base = map->l_addr;
        module = map->l_name;
        if (!*module &&
            (resolved[0] || readlink("/proc/self/exe", resolved, sizeof resolved - 1) > 0))
            module = resolved;
    }
    int length = snprintf(out, size, "%zx %s\n", (size_t)((uintptr_t)address - base), module);
    if (length < 0 || (size_t)length >= size) {
        out[0] = '\0';
        return 0;
    }
    return length;
}

void record_call_site(const struct gate_request *request)
{
    char line[WORLD_PATH + 32];

    if (!this_world->recording.calls_path[0])
        return;
    int length = sprintf(line, "%u ", request->function);
    if (!format_address(request->caller, line + length, sizeof line - length))
        strcat(line, "0 ?\n");
    append(this_world->recording.calls_path, line);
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

void record_stack(char out[WORLD_STACK], const void *first, int adjust)
{
    struct frames frames = {0};
    int at = 0;

    /* Not backtrace(), which loads a library, as a signal handler must not. */
    _Unwind_Backtrace(add_frame, &frames);
    while (at < frames.count && frames.addresses[at] != first)
        at++;
    size_t used = format_address((const char *)first + adjust, out, WORLD_STACK);
    while (++at < frames.count)
        used += format_address(frames.addresses[at], out + used, WORLD_STACK - used);
}

void record_fault_stack(const struct gate_request *request)
{
    if (this_world->recording.stacks && !this_world->fault_stack[0])
        record_stack(this_world->fault_stack, request->caller, 0);
}
