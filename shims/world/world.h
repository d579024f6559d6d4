/* The world: one flat file that the harness writes and every process of a case maps. It holds the
 * machine, its faults, and what the case did. It is private to one build of gpufault. */
#pragma once

#include <stdatomic.h>

#include "shims/world/api.h"

/* The variable that names the file. */
#define WORLD_VARIABLE "GPUFAULT_WORLD"

enum {
    WORLD_MAGIC = 0x67707566,
    WORLD_MAX_DEVICES = 64, /* GPUs and MIG instances together */
    WORLD_MAX_RULES = 32,
    WORLD_MAX_MISSING = 16,
    WORLD_MAX_NOTES = 16,
    WORLD_RING = 16,
    WORLD_CALL_VALUES = 6,
    WORLD_TEXT = 256,
    WORLD_PATH = 1024,
    WORLD_STACK = 8192,
};

enum world_vendor { WORLD_NVIDIA, WORLD_AMD };

enum world_device_flag {
    WORLD_TEGRA = 1 << 0,          /* a Jetson: /etc/nv_tegra_release, and most of NVML missing */
    WORLD_NO_NVML_MEMORY = 1 << 1, /* NVML has no memory figures: Jetson and GB10 */
    WORLD_MIG_ENABLED = 1 << 2,    /* CUDA sees this GPU's instances, and not the GPU */
};

struct world_device {
    uint32_t vendor;
    uint32_t flags;
    int32_t parent;       /* of a MIG instance, its GPU's index; otherwise -1 */
    int32_t gpu_instance; /* of a MIG instance, its id; the compute instance is always 0 */
    char mig_profile[16]; /* 1g.10gb */
    char name[WORLD_TEXT];
    char gfx[64]; /* gcnArchName, with its feature suffixes */
    uint8_t uuid[16];
    int64_t property[PROP_COUNT];
};

/* Releases are 1000 * major + 10 * minor. */
struct world_machine {
    int32_t driver; /* the CUDA release that the NVIDIA driver supports; 0 without one */
    char driver_number[32];
    int32_t cudart; /* what the runtime of that major version reports; 0 leaves it its default */
    int32_t hip;    /* likewise, as HIP encodes it: 10000000 * major + 100000 * minor + patch */
    int32_t current_device;
    uint32_t gpu_count;    /* the GPUs come first, in PCI order */
    uint32_t device_count; /* their MIG instances follow */
    struct world_device devices[WORLD_MAX_DEVICES];
};

enum world_fault {
    WORLD_NO_GPU = 1 << 0,
    WORLD_NO_DRIVER = 1 << 1,
    WORLD_STUB_DRIVER = 1 << 2,
    WORLD_OLD_DRIVER = 1 << 3,
    WORLD_DRIVER_MISMATCH = 1 << 4,
    WORLD_SYSTEM_NOT_READY = 1 << 5,
    WORLD_UNKNOWN_ERROR = 1 << 6,
    WORLD_NO_NVML = 1 << 7,
    /* These hit single GPUs. */
    WORLD_GPU_LOST = 1 << 8,
    WORLD_DEVICE_BUSY = 1 << 9,
    WORLD_OUT_OF_MEMORY = 1 << 10,
    WORLD_ECC_ERROR = 1 << 11,
};

enum world_action {
    WORLD_ERROR = 1 << 0,
    WORLD_VALUE = 1 << 1,
    WORLD_DELAY = 1 << 2,
    WORLD_HANG = 1 << 3,
    WORLD_POISON = 1 << 4,
};

struct world_rule {
    uint32_t actions;
    int32_t error[API_COUNT];
    int64_t value;
    uint64_t delay_ns;
    uint64_t first, last;         /* when=, from 1 and inclusive; without it 1 and UINT64_MAX */
    int32_t device;               /* a GPU's index, or -1 for any */
    int32_t attribute[API_COUNT]; /* -1 for any */
    uint8_t functions[(FUNCTION_COUNT + 7) / 8]; /* a bit for each function id */
    char text[WORLD_TEXT];
};

/* Self-contained, so that a worker can apply a `fault` step from its bytes. */
struct world_faults {
    uint32_t machine;                /* enum world_fault */
    uint16_t gpu[WORLD_MAX_DEVICES]; /* enum world_fault, by a GPU's index */
    uint32_t missing_library_count, missing_symbol_count, rule_count;
    char missing_libraries[WORLD_MAX_MISSING][128];
    char missing_symbols[WORLD_MAX_MISSING][128];
    struct world_rule rules[WORLD_MAX_RULES];
};

struct world_function {
    _Atomic uint64_t calls;
    uint32_t rules; /* a bit for each rule that names it */
    _Atomic uint32_t not_modelled;
};

struct world_call {
    uint16_t function;
    uint8_t injected; /* the actions of the rule that fired */
    uint8_t returned;
    int32_t result;
    uint64_t values[WORLD_CALL_VALUES]; /* the arguments; after success, scalar outputs' values */
};

enum world_note_kind {
    WORLD_NOTE_UNFIRED_RULE,
    WORLD_NOTE_REAL_RUNTIME,
    WORLD_NOTE_SKIPPED_KERNEL,
    WORLD_NOTE_WARNING, /* shown, and fails nothing */
    WORLD_NOTE_ERROR,   /* gpufault cannot vouch for the run */
};

struct world_note {
    _Atomic uint32_t written;
    uint32_t kind;
    char text[2 * WORLD_TEXT];
};

/* What the harness asks the core to record. world_reset() leaves it alone. */
struct world_recording {
    /* A file or FIFO that gets one line per call, for people. */
    char trace_path[WORLD_PATH];
    /* A file that gets one line per call: "FUNCTION_ID HEX_ADDRESS MODULE", the caller's return
     * address as in the module's ELF file. */
    char calls_path[WORLD_PATH];
    /* Whether to fill fault_stack and crash_stack. */
    bool stacks;
};

struct world {
    uint32_t magic;
    uint32_t size;
    _Atomic uint32_t audit_check_ins, preload_check_ins;
    _Atomic uint32_t note_count;
    _Atomic uint32_t any_not_modelled;
    _Atomic uint32_t files_seen;   /* whether anything has looked at a faked file */
    _Atomic uint64_t faults_fired; /* by any rule, since the reset */
    _Atomic uint64_t call_count;
    struct world_call ring[WORLD_RING]; /* call N, from 0, is at N % WORLD_RING */
    _Atomic uint64_t rule_matches[WORLD_MAX_RULES];
    _Atomic uint32_t rules_fired; /* a bit for each current rule */
    struct world_recording recording;
    struct world_faults faults;
    struct world_function functions[FUNCTION_COUNT];
    struct world_note notes[WORLD_MAX_NOTES];
    /* Lines of "HEX_ADDRESS MODULE", innermost first: where the first rule fired, and where a
     * process got a fatal signal. Each is a return address, or one past the faulting one. */
    char fault_stack[WORLD_STACK], crash_stack[WORLD_STACK];
    struct world_machine machine;
};

/* Maps an existing world. NULL with errno set on failure. */
struct world *world_open(const char *path);

/* Starts a case: sets the machine and faults, and clears all that was counted or noted. */
void world_reset(struct world *world, const struct world_machine *machine,
                 const struct world_faults *faults);

/* Replaces the faults and restarts when=. Notes each earlier rule that never fired. */
void world_set_faults(struct world *world, const struct world_faults *faults);

/* Notes each current rule that has not fired: call it when a case has ended. */
void world_note_unfired(struct world *world);

/* Adds a note, unless it is there already. Warnings cannot crowd out the other kinds. */
void world_note(struct world *world, enum world_note_kind kind, const char *text);

/* "cudaGetDevice([0]) = cudaSuccess", cut to fit. `live` is NULL, or the arguments of a call that
 * this process has just made, whose strings can then be shown. */
void world_format_call(const struct world_call *call, const uintptr_t *live, char *out,
                       size_t size);

/* "GPU-xxxxxxxx-…", "MIG-xxxxxxxx-…", or AMD's "GPU-" and 16 digits. */
void world_format_uuid(const struct world_device *device, char out[48]);

/* The CUDA release that the driver supports under these faults; 0 when no driver is installed. */
static inline int world_driver(const struct world_machine *machine,
                               const struct world_faults *faults)
{
    enum { OLD_DRIVER = 11040 }; /* R470: too old for both CUDA 12 and 13 */

    if (faults->machine & WORLD_NO_DRIVER)
        return 0;
    return machine->driver && (faults->machine & WORLD_OLD_DRIVER) ? OLD_DRIVER : machine->driver;
}

/* The driver's own number under these faults. */
static inline const char *world_driver_number(const struct world_machine *machine,
                                              const struct world_faults *faults)
{
    return faults->machine & WORLD_OLD_DRIVER ? "470.256.02" : machine->driver_number;
}
