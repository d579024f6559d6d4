/* A device's memory, and the processes that use it. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "shims/libs/nvml/device.h"
#include "shims/model/usage.h"
#include "shims/world/pci.h"

/* The sums over a GPU in MIG mode need privileges that a container lacks. PyTorch meets this while
 * it words an out-of-memory error. */
static int check_privileged(nvml_device device, unsigned kinds, const void *out)
{
    int error = nvml_check(device, kinds, out);

    return !error && nvml_kind(device) == NVML_PARTITIONED ? NVML_NO_PERMISSION : error;
}

/* CUDA's total leaves out what the driver reserves. */
static struct nvml_memory_v2 measure(nvml_device device)
{
    uint64_t usable = device->property[PROP_totalGlobalMem];
    uint64_t total = device->property[PROP_nvmlTotalMem], used = usage_bytes(nvml_index(device));

    total = total > usable ? total : usable;
    return (struct nvml_memory_v2){NVML_STRUCT_VERSION(struct nvml_memory_v2, 2), total,
                                   total - usable, usable - used, used};
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetMemoryInfo, nvml_device device, struct nvml_memory *out)
{
    int error = check_privileged(device, NVML_BOARDS | NVML_INSTANCE, out);

    if (error)
        return error;

    struct nvml_memory_v2 memory = measure(device);
    /* Before R510 the total leaves out what is reserved. No such driver ran Ada or Hopper. */
    if (nvml_release() < 11060 && nvml_capability(device) < 89)
        *out = (struct nvml_memory){memory.total - memory.reserved, memory.free, memory.used};
    else
        *out = (struct nvml_memory){memory.total, memory.free, memory.used + memory.reserved};
    return NVML_SUCCESS;
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetMemoryInfo_v2, nvml_device device, struct nvml_memory_v2 *out)
{
    int error =
        check_privileged(device, NVML_BOARDS | NVML_INSTANCE, out)
            ?: nvml_check_versioned(device, NVML_ANY, &out->version, NVML_STRUCT_VERSION(*out, 2));

    if (!error)
        *out = measure(device);
    return error;
}

static struct nvml_memory bar1(nvml_device device)
{
    uint64_t size = pci_aperture(nvml_gpu(device), measure(device).total);

    return (struct nvml_memory){size, size, 0};
}

NVML_QUERY(nvmlDeviceGetBAR1MemoryInfo, NVML_BOARDS | NVML_INSTANCE, struct nvml_memory,
           bar1(device))

/* Confidential computing is off. */
NVML_QUERY(nvmlDeviceGetConfComputeProtectedMemoryUsage, NVML_BOARDS, struct nvml_memory,
           (struct nvml_memory){0})

/* What the platform makes of a process's entry. docs/platforms.md gives the sources. */
static void obscure(struct nvml_process *process)
{
    enum { FIRST_WITH_NAMESPACES = 12040, FIRST_WITH_THEIR_MEMORY = 12080, NO_PID = 1 << 22 };
    enum world_platform platform = core_world()->machine.platform;

    if (platform == WORLD_WSL2)
        process->bytes = UINT64_MAX; /* NVML_VALUE_NOT_AVAILABLE */
    else if (platform == WORLD_CONTAINER && nvml_release() < FIRST_WITH_NAMESPACES)
        process->pid += NO_PID; /* the host's number for it, which means nothing here */
    else if (platform == WORLD_CONTAINER && nvml_release() < FIRST_WITH_THEIR_MEMORY)
        process->bytes = 0;
}

/* Lists the caller if it has a context there. An `entry_size` of 0 lists nobody. */
static int list_processes(nvml_device device, unsigned *count, void *out, size_t entry_size)
{
    int error = check_privileged(device, NVML_ON_PCI | NVML_INSTANCE, count);

    if (error)
        return error;

    unsigned room = *count;
    *count = entry_size && usage_active(nvml_index(device));
    if (!*count)
        return NVML_SUCCESS;
    if (!room || !out)
        return room ? NVML_INVALID_ARGUMENT : NVML_INSUFFICIENT_SIZE;

    bool instance = device->parent >= 0;
    bool others = nvml_health(device)->full; /* they hold it all */
    struct nvml_process process = {getpid(), others ? 0 : usage_bytes(nvml_index(device)),
                                   instance ? (uint32_t)device->gpu_instance : UINT32_MAX,
                                   instance ? 0 : UINT32_MAX};
    obscure(&process);
    memcpy(out, &process, entry_size);
    return NVML_SUCCESS;
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetComputeRunningProcesses, nvml_device device, unsigned *count,
     void *out)
{
    return list_processes(device, count, out, offsetof(struct nvml_process, gpu_instance));
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetComputeRunningProcesses_v2, nvml_device device, unsigned *count,
     void *out)
{
    return list_processes(device, count, out, sizeof(struct nvml_process));
}
FAKE_ALIAS(nvmlDeviceGetComputeRunningProcesses_v3, nvmlDeviceGetComputeRunningProcesses_v2);

FAKE(NEEDS_DRIVER, nvmlDeviceGetGraphicsRunningProcesses, nvml_device device, unsigned *count,
     UNUSED void *out)
{
    return list_processes(device, count, NULL, 0);
}
FAKE_ALIAS(nvmlDeviceGetGraphicsRunningProcesses_v2, nvmlDeviceGetGraphicsRunningProcesses);
FAKE_ALIAS(nvmlDeviceGetGraphicsRunningProcesses_v3, nvmlDeviceGetGraphicsRunningProcesses);

FAKE(NEEDS_DRIVER, nvmlDeviceGetMPSComputeRunningProcesses, nvml_device device, unsigned *count,
     UNUSED void *out)
{
    return nvml_check(device, nvml_kinds_from(device, 70, NVML_ANY), count)
               ?: list_processes(device, count, NULL, 0);
}
FAKE_ALIAS(nvmlDeviceGetMPSComputeRunningProcesses_v2, nvmlDeviceGetMPSComputeRunningProcesses);
FAKE_ALIAS(nvmlDeviceGetMPSComputeRunningProcesses_v3, nvmlDeviceGetMPSComputeRunningProcesses);

/* No kernel runs, so there is never a sample. */
FAKE(NEEDS_DRIVER, nvmlDeviceGetProcessUtilization, nvml_device device, UNUSED void *out,
     unsigned *count, UNUSED uint64_t since)
{
    return nvml_check(device, NVML_DISCRETE | NVML_GB10, count) ?: NVML_NOT_FOUND;
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetProcessesUtilizationInfo, nvml_device device, uint32_t *out)
{
    return nvml_check_versioned(device, NVML_DISCRETE | NVML_GB10, out,
                                NVML_STRUCT_VERSION(uint32_t[6], 1))
               ?: NVML_NOT_FOUND;
}

FAKE(NEEDS_DRIVER, nvmlSystemGetProcessName, unsigned pid, char *out, unsigned size)
{
    if (!out || !size)
        return NVML_INVALID_ARGUMENT;

    char path[32];
    snprintf(path, sizeof path, "/proc/%u/cmdline", pid);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return errno == EACCES ? NVML_NO_PERMISSION : NVML_NOT_FOUND;

    ssize_t length = read(file, out, size - 1);
    close(file);
    out[length < 0 ? 0 : length] = '\0';
    return NVML_SUCCESS;
}
