/* Writes the trace, the call sites and the stacks that the harness asked for. */
#include "shims/gate/record.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "shims/world/faults.h"
#include "shims/world/format.h"
#include "shims/world/stack.h"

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

struct world_call *record_injection(const struct gate_request *request, uint64_t number,
                                    unsigned actions)
{
    struct world_injection *injection =
        &this_world->injections[this_world->injection_count++ % WORLD_MAX_RULES];

    RECORD_STORE(injection->number, number);
    record_arguments(&injection->call, request);
    RECORD_STORE(injection->call.injected, actions);
    return &injection->call;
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

void record_call_site(const struct gate_request *request)
{
    char line[WORLD_PATH + 32];

    if (!this_world->recording.calls_path[0])
        return;
    int length = sprintf(line, "%u ", request->function);
    if (!stack_format_address(request->caller, line + length, sizeof line - length))
        strcat(line, "0 ?\n");
    append(this_world->recording.calls_path, line);
}

void record_fault_stack(const struct gate_request *request)
{
    if (this_world->recording.stack_of_first_rule && !(world_rules_fired(this_world) & 1))
        return;
    if (this_world->recording.stacks && !atomic_exchange(&this_world->has_fault_stack, true))
        stack_record(this_world->fault_stack, request->caller, 0);
}
