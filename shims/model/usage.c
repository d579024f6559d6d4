/* Accounts for each device's memory and contexts. */
#include "shims/model/usage.h"

#include "shims/model/process.h"

static _Atomic uint64_t used[WORLD_MAX_DEVICES];
static atomic_int contexts[WORLD_MAX_DEVICES];

static bool is_part_of(unsigned part, int index)
{
    return (int)part == index || this_world->machine.devices[part].parent == index;
}

uint64_t usage_bytes(int index)
{
    const struct world_device *device = &this_world->machine.devices[index];
    uint64_t bytes = 0;

    if (world_faults(this_world)->gpu[device->parent < 0 ? index : device->parent].full)
        return device->property[PROP_totalGlobalMem];
    for (unsigned i = 0; i < this_world->machine.device_count; i++)
        bytes += is_part_of(i, index) ? used[i] : 0;
    return bytes;
}

bool usage_active(int index)
{
    for (unsigned i = 0; i < this_world->machine.device_count; i++)
        if (is_part_of(i, index) && contexts[i])
            return true;
    return false;
}

/* Callers hold the process lock. */
bool usage_take(int index, uint64_t bytes)
{
    if (bytes >
        this_world->machine.devices[index].property[PROP_totalGlobalMem] - usage_bytes(index))
        return false;
    used[index] += bytes;
    return true;
}

void usage_return(int index, uint64_t bytes)
{
    used[index] -= bytes;
}

void usage_count_context(int index, int change)
{
    contexts[index] += change;
}
