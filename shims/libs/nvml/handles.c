/* Finding devices: by index, UUID and PCI address, and the MIG devices of a GPU. */
#include <stdlib.h>
#include <string.h>

#include "shims/libs/nvml/device.h"

enum { MOST_INSTANCES = 7 };

static int hand_out(nvml_device device, nvml_device *out)
{
    int error = nvml_check(device, NVML_ANY, out);

    if (!error)
        *out = device;
    return error;
}

/* A lost GPU still counts, and fails when it is opened. */
FAKE(NEEDS_DRIVER, nvmlDeviceGetCount_v2, unsigned *count)
{
    if (!count)
        return NVML_INVALID_ARGUMENT;
    for (*count = 0; nvml_gpu_at(*count);)
        ++*count;
    return NVML_SUCCESS;
}
FAKE_ALIAS(nvmlDeviceGetCount, nvmlDeviceGetCount_v2);

FAKE(NEEDS_DRIVER, nvmlDeviceGetHandleByIndex_v2, unsigned index, nvml_device *out)
{
    nvml_device gpu = nvml_gpu_at(index);

    return gpu ? hand_out(gpu, out) : NVML_INVALID_ARGUMENT;
}
FAKE_ALIAS(nvmlDeviceGetHandleByIndex, nvmlDeviceGetHandleByIndex_v2);

/* Orin does not find its own UUID, which stops nvbandwidth there. */
FAKE(NEEDS_DRIVER, nvmlDeviceGetHandleByUUID, const char *uuid, nvml_device *out)
{
    const struct world_machine *machine = &core_world()->machine;
    char own[48];

    if (!uuid || !out)
        return NVML_INVALID_ARGUMENT;
    for (unsigned i = 0; nvml_gpu_at(0) && i < machine->device_count; i++) {
        nvml_device device = &machine->devices[i];

        world_format_uuid(device, own);
        if (device->vendor == WORLD_NVIDIA && nvml_kind(device) != NVML_NVGPU && !strcmp(own, uuid))
            return hand_out(device, out);
    }
    return NVML_NOT_FOUND;
}

/* Reads [DOMAIN:]BUS:DEVICE[.FUNCTION], in hex of any width. */
static bool parse_address(const char *text, unsigned long address[3])
{
    unsigned count = 0;
    char *end;

    address[1] = address[2] = 0;
    do {
        address[0] = address[1];
        address[1] = address[2];
        address[2] = strtoul(text, &end, 16);
        if (end == text)
            return false;
        text = end + 1;
    } while (++count < 3 && *end == ':');
    return count > 1 && (!*end || *end == '.');
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetHandleByPciBusId_v2, const char *bus_id, nvml_device *out)
{
    unsigned long address[3];
    struct nvml_pci pci;
    nvml_device gpu;

    if (!bus_id || !out || !parse_address(bus_id, address))
        return NVML_INVALID_ARGUMENT;
    for (unsigned i = 0; (gpu = nvml_gpu_at(i)); i++) {
        nvml_describe_pci(gpu, &pci);
        if (pci.domain == address[0] && pci.bus == address[1] && pci.device == address[2])
            return hand_out(gpu, out);
    }
    return NVML_NOT_FOUND;
}
FAKE_ALIAS(nvmlDeviceGetHandleByPciBusId, nvmlDeviceGetHandleByPciBusId_v2);

/* Of a MIG device, its place among those of its GPU. */
static unsigned position(nvml_device device)
{
    unsigned before = 0;

    for (nvml_device other = core_world()->machine.devices; other < device; other++)
        before += other->vendor == WORLD_NVIDIA && other->parent == device->parent;
    return before;
}

static unsigned mig_kinds(nvml_device device)
{
    if (nvml_check_handle(device, NVML_ANY))
        return 0;

    int capability = nvml_capability(device);
    bool capable = capability == 80 || (capability >= 90 && capability < 110);
    return NVML_THOR | (capable ? NVML_BOARDS : NVML_PARTITIONED);
}

NVML_QUERY(nvmlDeviceGetIndex, NVML_ANY, unsigned, position(device))
NVML_QUERY(nvmlDeviceGetMinorNumber, NVML_ON_PCI, unsigned, position(device))
NVML_QUERY(nvmlDeviceIsMigDeviceHandle, NVML_ANY, unsigned, device->parent >= 0)
NVML_QUERY(nvmlDeviceGetDeviceHandleFromMigDeviceHandle, NVML_INSTANCE, nvml_device,
           nvml_gpu(device))
NVML_QUERY(nvmlDeviceGetGpuInstanceId, NVML_INSTANCE, unsigned, device->gpu_instance)
NVML_QUERY(nvmlDeviceGetComputeInstanceId, NVML_INSTANCE, unsigned, 0)
NVML_QUERY(nvmlDeviceGetMaxMigDeviceCount, NVML_GPUS, unsigned,
           nvml_kind(device) & mig_kinds(device) & NVML_BOARDS ? MOST_INSTANCES : 0)
NVML_QUERY_PAIR(nvmlDeviceGetMigMode, mig_kinds(device), nvml_kind(device) == NVML_PARTITIONED,
                nvml_kind(device) == NVML_PARTITIONED)

FAKE(NEEDS_DRIVER, nvmlDeviceGetMigDeviceHandleByIndex, nvml_device gpu, unsigned index,
     nvml_device *out)
{
    const struct world_machine *machine = &core_world()->machine;
    int error = nvml_check(gpu, mig_kinds(gpu), out);

    if (error || index >= MOST_INSTANCES)
        return error ?: NVML_INVALID_ARGUMENT;
    for (unsigned i = machine->gpu_count; i < machine->device_count; i++)
        if (nvml_gpu(&machine->devices[i]) == gpu && index-- == 0)
            return hand_out(&machine->devices[i], out);
    return NVML_NOT_FOUND;
}

static struct nvml_mig_attributes mig_attributes(nvml_device instance)
{
    uint32_t slices = instance->mig_profile[0] - '0';

    return (struct nvml_mig_attributes){
        .multiprocessors = instance->property[PROP_multiProcessorCount],
        .copy_engines = instance->property[PROP_asyncEngineCount],
        .gpu_slices = slices,
        .compute_slices = slices,
        .mebibytes = instance->property[PROP_totalGlobalMem] >> 20,
    };
}

NVML_QUERY(nvmlDeviceGetAttributes_v2, NVML_INSTANCE, struct nvml_mig_attributes,
           mig_attributes(device))
