/* What a GPU is: names, architecture, bus and modes. */
#include <stdio.h>
#include <string.h>

#include "shims/libs/nvml/device.h"

#define PROPERTY_OF(name) (device->property[PROP_##name])

FAKE(NEEDS_DRIVER, nvmlDeviceGetName, nvml_device device, char *out, unsigned size)
{
    char name[WORLD_TEXT + sizeof " (nvgpu)"];
    int error = nvml_check(device, NVML_ANY, out);

    if (error)
        return error;
    snprintf(name, sizeof name, nvml_kind(device) == NVML_NVGPU ? "%s (nvgpu)" : "%s",
             device->name);
    return nvml_copy_text(name, out, size);
}

static const char *uuid(nvml_device device, char text[48])
{
    world_format_uuid(device, text);
    return text;
}

/* Thirteen digits that are as stable as the UUID. */
static const char *serial(nvml_device device, char text[48])
{
    unsigned number;

    memcpy(&number, device->uuid, sizeof number);
    snprintf(text, 48, "165%010u", number);
    return text;
}

/* GeForce cards have no serial number, and alone have fans that NVML knows of. */
static unsigned professional_kinds(nvml_device device)
{
    return nvml_check_handle(device, NVML_ANY) || nvml_is_geforce(device) ? 0 : NVML_BOARDS;
}

NVML_QUERY_TEXT(nvmlDeviceGetUUID, NVML_ANY, uuid(device, (char[48]){0}))
NVML_QUERY_TEXT(nvmlDeviceGetSerial, professional_kinds(device), serial(device, (char[48]){0}))
NVML_QUERY_TEXT(nvmlDeviceGetVbiosVersion, NVML_ON_PCI, "00.00.00.00.00")
NVML_QUERY(nvmlDeviceGetFanSpeed, NVML_BOARDS & ~professional_kinds(device), unsigned, 30)
NVML_QUERY(nvmlDeviceGetNumFans, NVML_ON_PCI, unsigned, nvml_is_geforce(device))
NVML_QUERY_PAIR(nvmlDeviceGetCudaComputeCapability, NVML_GPUS, PROPERTY_OF(major),
                PROPERTY_OF(minor))

FAKE(NEEDS_DRIVER, nvmlDeviceGetFanSpeed_v2, nvml_device device, unsigned fan, unsigned *percent)
{
    return fake_nvmlDeviceGetFanSpeed(device, fan ? NULL : percent);
}

static unsigned brand(nvml_device device)
{
    enum { TESLA = 2, GEFORCE = 5, NVIDIA_RTX = 13, NVIDIA = 14 };

    if (nvml_is_geforce(device))
        return GEFORCE;
    if (strstr(device->name, "RTX"))
        return NVIDIA_RTX;
    return nvml_capability(device) < 75 ? TESLA : NVIDIA;
}

/* NVML_DEVICE_ARCH_KEPLER is 2, and each later architecture one more. */
static unsigned architecture(nvml_device device)
{
    static const int first_capability[] = {30, 50, 60, 70, 75, 80, 89, 90, 100, 130};
    const unsigned count = sizeof first_capability / sizeof *first_capability;
    unsigned reached = 0;

    while (reached < count && first_capability[reached] <= nvml_capability(device))
        reached++;
    return reached && reached < count ? reached + 1 : UINT32_MAX;
}

static unsigned cores(nvml_device device)
{
    int capability = nvml_capability(device);
    bool narrow = capability == 60 || (capability >= 70 && capability <= 80);

    return PROPERTY_OF(multiProcessorCount) * (narrow ? 64 : 128);
}

NVML_QUERY(nvmlDeviceGetBrand, NVML_GPUS, unsigned, brand(device))
NVML_QUERY(nvmlDeviceGetArchitecture, NVML_GPUS, unsigned, architecture(device))
NVML_QUERY(nvmlDeviceGetNumGpuCores, NVML_ON_PCI, unsigned, cores(device))
NVML_QUERY(nvmlDeviceGetMemoryBusWidth, NVML_BOARDS, unsigned, PROPERTY_OF(memoryBusWidth))
NVML_QUERY(nvmlDeviceGetMultiGpuBoard, NVML_ON_PCI, unsigned, PROPERTY_OF(isMultiGpuBoard))
NVML_QUERY(nvmlDeviceGetBoardId, NVML_ON_PCI, unsigned,
           (uint32_t)PROPERTY_OF(pciDomainID) << 16 | PROPERTY_OF(pciBusID) << 8)

void nvml_describe_pci(nvml_device device, struct nvml_pci *pci)
{
    *pci = (struct nvml_pci){.domain = PROPERTY_OF(pciDomainID),
                             .bus = PROPERTY_OF(pciBusID),
                             .device = PROPERTY_OF(pciDeviceID),
                             .device_id = PROPERTY_OF(gpuPciDeviceID),
                             .subsystem_id = PROPERTY_OF(gpuPciSubsystemID)};
    snprintf(pci->bus_id, sizeof pci->bus_id, "%08X:%02X:%02X.0", pci->domain, pci->bus,
             pci->device);
    snprintf(pci->bus_id_legacy, sizeof pci->bus_id_legacy, "%04X:%02X:%02X.0",
             (uint16_t)pci->domain, (uint8_t)pci->bus, (uint8_t)pci->device);
}

static int write_pci(nvml_device device, void *out, size_t size)
{
    int error = nvml_check(device, NVML_ON_PCI | NVML_INSTANCE, out);
    struct nvml_pci pci;

    if (error)
        return error;
    nvml_describe_pci(device, &pci);
    memcpy(out, &pci, size);
    return NVML_SUCCESS;
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetPciInfo_v3, nvml_device device, struct nvml_pci *out)
{
    return write_pci(device, out, sizeof *out);
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetPciInfo_v2, nvml_device device, void *out)
{
    return write_pci(device, out, offsetof(struct nvml_pci, bus_id));
}
FAKE_ALIAS(nvmlDeviceGetPciInfo, nvmlDeviceGetPciInfo_v2);

static unsigned pcie_generation(nvml_device device)
{
    return nvml_capability(device) < 80 ? 3 : nvml_capability(device) < 90 ? 4 : 5;
}

NVML_QUERY(nvmlDeviceGetBusType, NVML_ON_PCI, unsigned, 2 /* PCIe */)
NVML_QUERY(nvmlDeviceGetMaxPcieLinkGeneration, NVML_WITH_SENSORS, unsigned, pcie_generation(device))
FAKE_ALIAS(nvmlDeviceGetGpuMaxPcieLinkGeneration, nvmlDeviceGetMaxPcieLinkGeneration);
FAKE_ALIAS(nvmlDeviceGetCurrPcieLinkGeneration, nvmlDeviceGetMaxPcieLinkGeneration);
NVML_QUERY(nvmlDeviceGetMaxPcieLinkWidth, NVML_WITH_SENSORS, unsigned, 16)
FAKE_ALIAS(nvmlDeviceGetCurrPcieLinkWidth, nvmlDeviceGetMaxPcieLinkWidth);

enum { EXCLUSIVE_PROCESS = 3 };

NVML_QUERY(nvmlDeviceGetComputeMode, NVML_ON_PCI, unsigned,
           nvml_health(device)->held ? EXCLUSIVE_PROCESS : PROPERTY_OF(computeMode))
NVML_QUERY(nvmlDeviceGetPersistenceMode, NVML_ON_PCI, unsigned, nvml_kind(device) != NVML_THOR)

/* No display, no accounting and no virtualisation. */
NVML_QUERY(nvmlDeviceGetDisplayActive, NVML_ON_PCI, unsigned, 0)
FAKE_ALIAS(nvmlDeviceGetDisplayMode, nvmlDeviceGetDisplayActive);
FAKE_ALIAS(nvmlDeviceGetAccountingMode, nvmlDeviceGetDisplayActive);
FAKE_ALIAS(nvmlDeviceGetVirtualizationMode, nvmlDeviceGetDisplayActive);

/* Only Windows has driver models. */
NVML_QUERY_PAIR(nvmlDeviceGetDriverModel, 0, 0, 0)
FAKE_ALIAS(nvmlDeviceGetDriverModel_v2, nvmlDeviceGetDriverModel);
