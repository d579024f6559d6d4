/* NVML's initialisation, its versions, and the checks that every query of a device passes. */
#include <stdio.h>
#include <string.h>

#include "shims/libs/nvml/device.h"
#include "shims/world/nodes.h"
#include "shims/world/pci.h"
#include "shims/world/places.h"
#include "shims/world/presence.h"

enum { FIRST_JETSON_WITH_NVML = 12000 /* JetPack 6 */ };

/* nvmlInit counts, and as many calls of nvmlShutdown undo it. */
static atomic_int users;

int nvml_release(void)
{
    return world_driver(&core_world()->machine, core_faults());
}

/* A library that a `fault` step took away is still loaded, so it can only say that it is gone. */
static int machine_error(void)
{
    const struct world_machine *machine = &core_world()->machine;
    int error =
        nvml_release() ? core_faults()->states.init_error[FRONT_API] : NVML_DRIVER_NOT_LOADED;

    if (error != NVML_DRIVER_NOT_LOADED && machine->gpu_count &&
        machine->devices[0].flags & WORLD_TEGRA && nvml_release() < FIRST_JETSON_WITH_NVML)
        return NVML_LIBRARY_NOT_FOUND;
    return error;
}

static int admit(enum need need)
{
    if (need == NEEDS_NOTHING)
        return NVML_SUCCESS;
    return users ? machine_error() : NVML_UNINITIALIZED;
}

static bool is_handle(uintptr_t address)
{
    const struct world_machine *machine = &core_world()->machine;
    uintptr_t offset = address - (uintptr_t)machine->devices;

    return offset % sizeof machine->devices[0] == 0 &&
           offset / sizeof machine->devices[0] < machine->device_count;
}

/* nvmlDeviceGetHandleByIndex names its device by a number instead. */
static int gpu_of_argument(const uintptr_t *argument)
{
    if (!argument)
        return -1;

    nvml_device device =
        is_handle(*argument) ? (nvml_device)*argument : nvml_gpu_at((unsigned)*argument);
    return device ? nvml_index(nvml_gpu(device)) : -1;
}

const struct front front = {.admit = admit, .gpu = gpu_of_argument};

int nvml_index(nvml_device device)
{
    return (int)(device - core_world()->machine.devices);
}

nvml_device nvml_gpu(nvml_device device)
{
    return device->parent < 0 ? device : &core_world()->machine.devices[device->parent];
}

const struct world_health *nvml_health(nvml_device device)
{
    return &core_faults()->gpu[nvml_index(nvml_gpu(device))];
}

int nvml_capability(nvml_device device)
{
    return world_capability(device);
}

unsigned nvml_kinds_outside_wsl(unsigned kinds)
{
    return core_world()->machine.platform == WORLD_WSL2 ? 0 : kinds;
}

bool nvml_is_geforce(nvml_device device)
{
    return strstr(device->name, "GeForce") != NULL;
}

/* Cards for desktops. Those for servers are cooled by the chassis. */
bool nvml_has_fan(nvml_device device)
{
    return pci_is_desktop_card(device);
}

bool nvml_has_hbm(nvml_device device)
{
    return device->property[PROP_memoryBusWidth] > 1024;
}

enum nvml_kind nvml_kind(nvml_device device)
{
    if (device->parent >= 0)
        return NVML_INSTANCE;
    if (device->flags & WORLD_TEGRA)
        return device->property[PROP_major] < 10 ? NVML_NVGPU : NVML_THOR;
    if (device->flags & WORLD_NO_NVML_MEMORY)
        return NVML_GB10;
    return device->flags & WORLD_MIG_ENABLED ? NVML_PARTITIONED : NVML_DISCRETE;
}

nvml_device nvml_gpu_at(unsigned index)
{
    struct world *world = core_world();

    if (world_faults(world)->states.no_gpus)
        return NULL;
    for (unsigned i = 0; i < world->machine.gpu_count; i++)
        if (world->machine.devices[i].vendor == WORLD_NVIDIA && nodes_reach_gpu(world, i) &&
            index-- == 0)
            return &world->machine.devices[i];
    return NULL;
}

int nvml_check_handle(nvml_device device, unsigned kinds)
{
    /* nvitop 1.4.0 passes NULL for a lost GPU and dies in the real library. Answering
     * NVML_ERROR_INVALID_ARGUMENT would hide that, so the handle is read before it is checked. */
    (void)*(const volatile char *)device;
    if (!is_handle((uintptr_t)device))
        return NVML_INVALID_ARGUMENT;
    if (nvml_health(device)->lost || core_faults()->states.no_gpus)
        return NVML_GPU_IS_LOST;
    return nvml_kind(device) & kinds ? NVML_SUCCESS : NVML_NOT_SUPPORTED;
}

int nvml_check_versioned(nvml_device device, unsigned kinds, const uint32_t *out, uint32_t version)
{
    int mismatch = nvml_release() >= 11080 ? NVML_ARGUMENT_VERSION_MISMATCH : NVML_INVALID_ARGUMENT;

    return nvml_check(device, kinds, out) ?: *out == version ? NVML_SUCCESS : mismatch;
}

unsigned nvml_kinds_if(nvml_device device, bool (*test)(nvml_device), unsigned kinds)
{
    return is_handle((uintptr_t)device) && test(device) ? kinds : 0;
}

unsigned nvml_kinds_from(nvml_device device, int capability, unsigned kinds)
{
    return is_handle((uintptr_t)device) && nvml_capability(device) >= capability ? kinds : 0;
}

int nvml_copy_text(const char *text, char *out, unsigned size)
{
    size_t length = strlen(text);

    if (!out)
        return NVML_INVALID_ARGUMENT;
    if (length >= size)
        return NVML_INSUFFICIENT_SIZE;
    memcpy(out, text, length + 1);
    return NVML_SUCCESS;
}

FAKE(NEEDS_NOTHING, nvmlInitWithFlags, UNUSED unsigned flags)
{
    int error = machine_error() ?: nodes_error(core_world(), API_NVML);

    if (!error)
        users++;
    return error;
}

FAKE(NEEDS_NOTHING, nvmlInit_v2, void)
{
    return fake_nvmlInitWithFlags(0);
}
FAKE_ALIAS(nvmlInit, nvmlInit_v2);

/* nvml.h says both that one call too many is no error, and that it is this one. Programs meet the
 * error: https://github.com/Huanshere/VideoLingo/pull/417 */
FAKE(NEEDS_NOTHING, nvmlShutdown, void)
{
    int before = users;

    while (before && !atomic_compare_exchange_weak(&users, &before, before - 1))
        continue;
    return before ? NVML_SUCCESS : NVML_UNINITIALIZED;
}

FAKE(NEEDS_NOTHING, nvmlErrorString, int code)
{
    struct api_error error;

    return api_error_find(API_NVML, nvml_release(), code, &error) ? error.text : "Unknown Error";
}

static const char *driver_number(void)
{
    return world_driver_number(&core_world()->machine, core_faults());
}

FAKE(NEEDS_DRIVER, nvmlSystemGetDriverVersion, char *out, unsigned size)
{
    return nvml_copy_text(driver_number(), out, size);
}

/* The library knows its own version without the driver. */
FAKE(NEEDS_NOTHING, nvmlSystemGetNVMLVersion, char *out, unsigned size)
{
    char version[64];

    snprintf(version, sizeof version, "%d.%s", nvml_release() / 1000, driver_number());
    return nvml_copy_text(version, out, size);
}

/* It needs no nvmlInit, but the toolkit's stub knows no version. */
FAKE(NEEDS_NOTHING, nvmlSystemGetCudaDriverVersion, int *release)
{
    if (core_faults()->states.stubs || !nvml_release())
        return NVML_DRIVER_NOT_LOADED;
    if (!release)
        return NVML_INVALID_ARGUMENT;
    *release = nvml_release();
    return NVML_SUCCESS;
}

/* This one asks libcuda, which a container without the "compute" capability lacks. */
FAKE(NEEDS_NOTHING, nvmlSystemGetCudaDriverVersion_v2, int *release)
{
    if (release &&
        (presence_of_library(API_CUDA, &core_world()->machine, core_faults()) != PRESENCE_FAKED ||
         places_lack(core_world(), "libcuda.so.1")))
        return NVML_LIBRARY_NOT_FOUND;
    return fake_nvmlSystemGetCudaDriverVersion(release);
}

/* Confidential computing is off. TensorRT-LLM and NCCL ask. */
FAKE(NEEDS_DRIVER, nvmlSystemGetConfComputeState, uint32_t *state)
{
    if (!state)
        return NVML_INVALID_ARGUMENT;
    memset(state, 0, 3 * sizeof *state);
    return NVML_SUCCESS;
}
