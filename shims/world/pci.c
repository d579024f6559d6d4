/* Works out what a profile does not say of a GPU's place on the bus. */
#include "shims/world/pci.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool pci_is_desktop_card(const struct world_device *gpu)
{
    const char *name = gpu->name;

    return strstr(name, "GeForce") || strstr(name, "TITAN") || strstr(name, "Quadro") ||
           (strstr(name, "RTX") && !strstr(name, "Server"));
}

static struct pci_identity identify_nvidia(const struct world_device *gpu)
{
    uint32_t id = gpu->property[PROP_gpuPciDeviceID], board = gpu->property[PROP_gpuPciSubsystemID];
    int cc = world_capability(gpu);

    return (struct pci_identity){
        .vendor = PCI_NVIDIA,
        .device = id >> 16,
        .subsystem_vendor = board & 0xffff,
        .subsystem_device = board >> 16,
        .revision = 0xa1,
        .class = pci_is_desktop_card(gpu) ? PCI_VGA : PCI_3D,
        .generation = cc == 103 ? 6 : 3 + (cc >= 80) + (cc >= 90),
        .lanes = 16,
    };
}

/* Radeons that share an id differ in their revision, by which libdrm's amdgpu.ids names them. */
static unsigned radeon_revision(const struct world_device *gpu)
{
    static const struct {
        char ending[12];
        uint8_t revision;
    } revisions[] = {{"7900 XTX", 0xc8}, {"7900 XT", 0xcc}, {"7900 GRE", 0xce}, {"7800 XT", 0xc8},
                     {"6800 XT", 0xc1},  {"RX 6800", 0xc3}, {"RX 9070", 0xc3},  {"Graphics", 0xc1}};

    for (size_t i = 0; i < sizeof revisions / sizeof *revisions; i++) {
        const char *found = strstr(gpu->name, revisions[i].ending);

        if (found && !found[strlen(revisions[i].ending)])
            return revisions[i].revision;
    }
    return 0xc0;
}

/* MI300's class: https://github.com/apache/cloudstack/issues/11701. The rest is unsourced. */
static struct pci_identity identify_amd(const struct world_device *gpu)
{
    unsigned long isa = strtoul(gpu->gfx + strlen("gfx"), NULL, 16);
    unsigned id = gpu->property[PROP_pciChipId] & 0xffff;
    bool cdna3 = isa >= 0x940 && isa < 0x1000;
    bool instinct = cdna3 || isa == 0x908 || isa == 0x90a || strstr(gpu->name, "Instinct");

    return (struct pci_identity){
        .vendor = PCI_AMD,
        .device = id,
        .subsystem_vendor = PCI_AMD,
        .subsystem_device = id,
        .revision = instinct ? 0 : radeon_revision(gpu),
        .class = cdna3 ? PCI_ACCELERATOR : (instinct ? PCI_DISPLAY : PCI_VGA),
        .generation = cdna3 || isa >= 0x1200 ? 5 : 3 + (isa >= 0x906),
        .lanes = 16,
    };
}

struct pci_identity pci_identify(const struct world_device *gpu)
{
    return gpu->vendor == WORLD_AMD ? identify_amd(gpu) : identify_nvidia(gpu);
}

const char *pci_address(const struct world_device *gpu, char out[PCI_ADDRESS])
{
    snprintf(out, PCI_ADDRESS, "%04x:%02x:%02x.0", (uint32_t)gpu->property[PROP_pciDomainID],
             (uint8_t)gpu->property[PROP_pciBusID], (uint8_t)gpu->property[PROP_pciDeviceID]);
    return out;
}

const char *pci_folder(const struct world_device *gpu, char out[PCI_FOLDER])
{
    char address[PCI_ADDRESS];

    snprintf(out, PCI_FOLDER, "/sys/devices/pci%04x:%02x/%s",
             (uint32_t)gpu->property[PROP_pciDomainID], (uint8_t)gpu->property[PROP_pciBusID],
             pci_address(gpu, address));
    return out;
}

unsigned pci_speed(unsigned generation)
{
    return generation < 3 ? 2500 * generation : 1000U << generation;
}

/* The power of two that covers the memory, or without a resizable BAR 256 MiB. */
uint64_t pci_aperture(const struct world_device *gpu, uint64_t memory)
{
    bool resizable = gpu->vendor == WORLD_AMD
                         ? gpu->property[PROP_isLargeBar]
                         : gpu->property[PROP_memoryBusWidth] > 1024 || world_capability(gpu) >= 80;
    uint64_t size = 256 << 20;

    while (resizable && size < memory)
        size *= 2;
    return size;
}
