/* How GPUs are connected: one NUMA node, and an NVSwitch between all that have NVLink. */
#include <sched.h>
#include <string.h>

#include "shims/libs/nvml/device.h"

static int check_link(nvml_device device, unsigned link, const void *out)
{
    int error = nvml_check(device, NVML_BOARDS, out);

    if (error)
        return error;
    return link < device->property[PROP_nvLinkCount] ? NVML_SUCCESS : NVML_NOT_SUPPORTED;
}

static int answer_link(nvml_device device, unsigned link, unsigned *out, unsigned value)
{
    int error = check_link(device, link, out);

    if (!error)
        *out = value;
    return error;
}

/* MIG mode turns the links off. */
FAKE(NEEDS_DRIVER, nvmlDeviceGetNvLinkState, nvml_device device, unsigned link, unsigned *active)
{
    return check_link(device, link, active)
               ?: answer_link(device, link, active, nvml_kind(device) == NVML_DISCRETE);
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetNvLinkRemoteDeviceType, nvml_device device, unsigned link,
     unsigned *type)
{
    enum { SWITCH = 2 };

    return answer_link(device, link, type, SWITCH);
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetNvLinkCapability, nvml_device device, unsigned link,
     unsigned capability, unsigned *has)
{
    enum { SLI_BRIDGE = 4 };

    return answer_link(device, link, has, capability != SLI_BRIDGE);
}

static int check_pair(nvml_device one, nvml_device other, const void *out)
{
    return nvml_check(one, NVML_ON_PCI, out) ?: nvml_check(other, NVML_ON_PCI, out);
}

/* vLLM asks about NVLink before it uses its own all-reduce. */
FAKE(NEEDS_DRIVER, nvmlDeviceGetP2PStatus, nvml_device one, nvml_device other, unsigned capability,
     unsigned *status)
{
    enum { NVLINK = 2, ATOMICS = 3, LAST_CAPABILITY = 4, OK = 0, NOT_SUPPORTED = 5 };
    int error = check_pair(one, other, status);

    if (error || capability > LAST_CAPABILITY)
        return error ?: NVML_INVALID_ARGUMENT;

    bool peers = nvml_kind(one) == NVML_DISCRETE && nvml_kind(other) == NVML_DISCRETE &&
                 strcmp(one->name, other->name) == 0 && !nvml_is_geforce(one);
    bool linked = one->property[PROP_nvLinkCount] && other->property[PROP_nvLinkCount];
    *status =
        peers && (linked || (capability != NVLINK && capability != ATOMICS)) ? OK : NOT_SUPPORTED;
    return NVML_SUCCESS;
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetTopologyCommonAncestor, nvml_device one, nvml_device other,
     unsigned *level)
{
    enum { INTERNAL = 0, NODE = 40 };
    int error = check_pair(one, other, level);

    if (!error)
        *level = one == other ? INTERNAL : NODE;
    return error;
}

FAKE(NEEDS_DRIVER, nvmlDeviceOnSameBoard, nvml_device one, nvml_device other, int *same)
{
    int error = check_pair(one, other, same);

    if (!error)
        *same = one == other;
    return error;
}

/* Every CPU that the caller may use is near every GPU, so that pinning to them succeeds. */
FAKE(NEEDS_DRIVER, nvmlDeviceGetCpuAffinity, nvml_device device, unsigned words, unsigned long *set)
{
    int error = nvml_check(device, NVML_ON_PCI, words ? set : NULL);
    size_t size = words * sizeof *set;
    cpu_set_t allowed;

    if (error || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return error ?: NVML_UNKNOWN;
    memset(set, 0, size);
    memcpy(set, &allowed, size < sizeof allowed ? size : sizeof allowed);
    return NVML_SUCCESS;
}

FAKE(NEEDS_DRIVER, nvmlDeviceGetCpuAffinityWithinScope, nvml_device device, unsigned words,
     unsigned long *set, UNUSED unsigned scope)
{
    return fake_nvmlDeviceGetCpuAffinity(device, words, set);
}

FAKE(NEEDS_DRIVER, nvmlDeviceSetCpuAffinity, nvml_device device)
{
    return nvml_check_handle(device, NVML_ON_PCI);
}
FAKE_ALIAS(nvmlDeviceClearCpuAffinity, nvmlDeviceSetCpuAffinity);

FAKE(NEEDS_DRIVER, nvmlDeviceGetMemoryAffinity, nvml_device device, unsigned words,
     unsigned long *nodes, UNUSED unsigned scope)
{
    int error = nvml_check(device, NVML_ON_PCI, words ? nodes : NULL);

    for (unsigned i = 0; !error && i < words; i++)
        nodes[i] = i == 0;
    return error;
}

struct fabric {
    uint8_t cluster[16];
    uint32_t status, clique;
    uint8_t state;
};

/* From Hopper on, a GPU registers with the fabric manager, whose absence is CUDA's error 802. */
static struct fabric fabric(nvml_device device)
{
    enum { NOT_SUPPORTED = 0, IN_PROGRESS = 2, COMPLETED = 3 };
    uint8_t state = core_faults()->states.no_fabric ? IN_PROGRESS : COMPLETED;

    if (nvml_capability(device) < 90 || !device->property[PROP_nvLinkCount])
        state = NOT_SUPPORTED;
    return (struct fabric){.state = state};
}

NVML_QUERY(nvmlDeviceGetGpuFabricInfo, NVML_ON_PCI, struct fabric, fabric(device))

/* Versions 2 and 3 put their number first, and health, which stays "not supported", last. */
FAKE(NEEDS_DRIVER, nvmlDeviceGetGpuFabricInfoV, nvml_device device, uint32_t *out)
{
    enum { VERSION_2 = 2 << 24 | 36, VERSION_3 = 3 << 24 | 40 };
    int error = nvml_check(device, NVML_ON_PCI, out);

    if (error || (*out != VERSION_2 && *out != VERSION_3))
        return error ?: NVML_ARGUMENT_VERSION_MISMATCH;
    memset(out + 1, 0, (*out & 0xff) - sizeof *out);
    return fake_nvmlDeviceGetGpuFabricInfo(device, (struct fabric *)(out + 1));
}
