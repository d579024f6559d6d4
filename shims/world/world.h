/* The world: one flat file that the harness writes and every process of a case maps. It holds the
 * machine, its faults, and what the case did. It is private to one build of gpufault. */
#pragma once

#include <stdatomic.h>

#include "shims/world/libraries.h"

/* The variable that names the file. */
#define WORLD_VARIABLE "GPUFAULT_WORLD"

enum {
    WORLD_MAGIC = 0x67707566,
    WORLD_MAX_DEVICES = 64, /* GPUs and MIG instances together */
    WORLD_MAX_RULES = 32,
    WORLD_MAX_MISSING = 16,
    WORLD_MAX_ASKED = 128,
    WORLD_MAX_NOTES = 48,
    WORLD_MAX_CRASHES = 512,
    WORLD_RING = 16,
    WORLD_CALL_VALUES = 6,
    WORLD_TEXT = 256,
    WORLD_PATH = 1024,
    WORLD_STACK = 8192,
};

enum world_device_flag {
    WORLD_TEGRA = 1 << 0,          /* a Jetson: /etc/nv_tegra_release, and most of NVML missing */
    WORLD_NO_NVML_MEMORY = 1 << 1, /* NVML has no memory figures: Jetson and GB10 */
    WORLD_MIG_ENABLED = 1 << 2,    /* CUDA sees this GPU's instances, and not the GPU */
};

/* Each partition of an AMD card is a GPU of the machine, as it is to HIP and AMD's tools. They
 * follow each other, and share the card's PCI address and UUID. All zero is a whole card. */
struct world_partition {
    uint8_t index, count;
    uint8_t memory_mode; /* 4 for NPS4 */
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
    struct world_partition partition;
    int64_t property[PROP_COUNT];
};

enum world_platform { WORLD_NATIVE, WORLD_CONTAINER, WORLD_WSL2 };

/* Releases are 1000 * major + 10 * minor. */
struct world_machine {
    int32_t driver; /* the CUDA release that the NVIDIA driver supports; 0 without one */
    char driver_number[32];
    int32_t cudart; /* what the runtime of that major version reports; 0 leaves it its default */
    int32_t hip;    /* likewise, as HIP encodes it: 10000000 * major + 100000 * minor + patch */
    int32_t current_device;
    uint32_t any_image; /* whether code for one GPU fits all of its vendor's */
    uint32_t compute;   /* whether PyTorch's operators get their values from the CPU */
    uint32_t platform;
    char arch[16];         /* what uname says, or "" for the host's */
    uint32_t gpu_count;    /* the GPUs come first, in PCI order */
    uint32_t device_count; /* their MIG instances follow */
    struct world_device devices[WORLD_MAX_DEVICES];
};

/* What named faults can make of the machine as a whole. All zero is healthy. */
struct world_states {
    bool any;           /* of those below */
    bool no_driver;     /* none is installed */
    bool stubs;         /* the toolkit's stub libraries stand where the driver's would */
    bool no_module;     /* the kernel module is not loaded */
    bool no_gpus;       /* it finds none */
    bool no_fabric;     /* the fabric manager is not running */
    bool no_permission; /* the user is not in the groups that may open the GPUs */
    bool absent[API_COUNT];
    int32_t driver; /* with `driver_number`, in place of the machine's own */
    char driver_number[32];
    char module_number[32];        /* where that is not the driver's */
    int32_t init_error[API_COUNT]; /* with which each library fails to start */
};

/* And of one GPU. */
struct world_health {
    bool lost;          /* it has fallen off the bus */
    bool held;          /* by another process, in exclusive mode */
    bool full;          /* another process has all its memory */
    bool no_room;       /* and has not left enough for a context */
    int32_t ecc_errors; /* uncorrectable ones */
    int32_t work_error; /* the enum status that all work on it meets */
};

enum world_action {
    WORLD_ERROR = 1 << 0,
    WORLD_VALUE = 1 << 1,
    WORLD_DELAY = 1 << 2,
    WORLD_HANG = 1 << 3,
    WORLD_POISON = 1 << 4,
};

/* What a rule does to a call. */
struct world_effect {
    uint32_t actions;
    int32_t error;
    int64_t value;
    uint64_t delay_ns;
};

struct world_rule {
    struct world_effect effect;
    uint64_t first, last; /* when=, from 1 and inclusive; without it 1 and UINT64_MAX */
    int32_t device;       /* a GPU's index, or -1 for any */
    int32_t attribute;    /* -1 for any */
    int32_t rank;         /* likewise */
    uint8_t functions[(FUNCTION_COUNT + 7) / 8]; /* a bit for each function id */
    char text[WORLD_TEXT];
};

struct world_missing {
    uint32_t count;
    char names[WORLD_MAX_MISSING][128];
};

enum world_missing_kind { WORLD_LIBRARIES, WORLD_SYMBOLS, WORLD_FILES, WORLD_MISSING_KINDS };

/* Self-contained, so that a worker can apply a `fault` step from its bytes. */
struct world_faults {
    struct world_states states;
    uint32_t rule_count;
    struct world_health gpu[WORLD_MAX_DEVICES]; /* by a GPU's index */
    struct world_missing missing[WORLD_MISSING_KINDS];
    struct world_rule rules[WORLD_MAX_RULES];
};

/* What the loader has looked for while something was missing, so that a slip can be named. */
struct world_asked {
    _Atomic uint32_t missed[WORLD_MISSING_KINDS]; /* a bit for each missing name that it met */
    _Atomic uint32_t count;
    char libraries[WORLD_MAX_ASKED][64];
};

struct world_function {
    _Atomic uint64_t calls;
    _Atomic uint8_t armed; /* a bit for each of the two sets of faults that has a rule on it */
    _Atomic uint8_t not_modelled;
};

struct world_call {
    uint16_t function;
    uint8_t injected; /* the actions of the rule that fired */
    uint8_t returned;
    int32_t result;
    uint64_t values[WORLD_CALL_VALUES]; /* the arguments; after success, scalar outputs' values */
};

/* The first call on which a rule fired. The ring forgets it. */
struct world_injection {
    uint64_t number; /* as the ring counts */
    struct world_call call;
};

enum world_note_kind {
    WORLD_NOTE_UNFIRED_RULE,
    WORLD_NOTE_REAL_RUNTIME,
    WORLD_NOTE_SKIPPED_KERNEL,
    WORLD_NOTE_NOT_MODELLED, /* an argument of a function that is otherwise modelled */
    WORLD_NOTE_WARNING,      /* shown, and fails nothing */
    WORLD_NOTE_ERROR,        /* gpufault cannot vouch for the run */
};

struct world_note {
    _Atomic uint32_t written;
    uint32_t kind;
    char text[2 * WORLD_TEXT];
};

enum world_crash_state {
    WORLD_CRASH_NONE,
    WORLD_CRASH_CAUGHT,  /* by the program's handler, which has not returned */
    WORLD_CRASH_ESCAPED, /* nor did it ever, and the process then failed */
    /* The rest are certain. */
    WORLD_CRASH_DIED,
    WORLD_CRASH_EXITED,   /* inside the program's handler */
    WORLD_CRASH_REPORTED, /* by a sanitizer */
};

struct world_crash {
    _Atomic uint32_t state;
    int32_t pid, signal;
    uint32_t step;
    bool is_own;       /* in the process that the step or command consists of */
    bool overflowed;   /* its stack */
    bool names_parent; /* in `program`, as only that saw it */
    char program[65];
    char text[WORLD_STACK]; /* a sanitizer's report, or else a stack */
};

/* What the harness asks the core to record. world_reset() leaves it alone. */
struct world_recording {
    /* A file or FIFO that gets one line per call, for people. */
    char trace_path[WORLD_PATH];
    /* A file that gets one line per call: "FUNCTION_ID HEX_ADDRESS MODULE", the caller's return
     * address as in the module's ELF file. */
    char calls_path[WORLD_PATH];
    /* Whether to fill fault_stack, and to take pains over the stacks of crashes. */
    bool stacks;
    /* Whether fault_stack waits for the first rule, as the others only lead up to it. */
    bool stack_of_first_rule;
    /* Whether the run may pause, or is a copy: see warmth.h. */
    bool warmth;
};

struct world {
    uint32_t magic;
    uint32_t size;
    _Atomic uint32_t audit_check_ins, preload_check_ins;
    _Atomic uint32_t note_count, crash_count, injection_count;
    uint32_t step; /* the index of the one that is running */
    _Atomic uint32_t any_not_modelled;
    _Atomic uint32_t files_seen; /* whether anything has looked at a faked file */
    _Atomic uint32_t generation; /* how often the faults have been replaced */
    _Atomic uint8_t is_unwell; /* a bit for each set of faults that has any state of the machine */
    atomic_bool has_fault_stack, has_reader; /* whoever sets one writes that stack */
    atomic_bool has_skipped;                 /* whether any process has left a result unmade */
    _Atomic uint64_t call_count;
    _Atomic uint64_t tree; /* which of the run's trees holds the machine's files; 0 until asked */
    struct world_call ring[WORLD_RING];           /* call N, from 0, is at N % WORLD_RING */
    _Atomic uint64_t tallies[2][WORLD_MAX_RULES]; /* see faults.c */
    struct world_recording recording;
    _Atomic uint32_t trees_begun;  /* in the run's folder */
    struct world_faults faults[2]; /* world_faults() gives the one in force */
    struct world_function functions[FUNCTION_COUNT];
    struct world_asked asked;
    struct world_note notes[WORLD_MAX_NOTES];
    struct world_injection injections[WORLD_MAX_RULES]; /* the N-th is at N % WORLD_MAX_RULES */
    /* Where the first rule fired, as stack.h writes it. Each address is a return address, or in a
     * crash one past the faulting one. */
    char fault_stack[WORLD_STACK];
    /* Likewise, the call that read what a skipped kernel left. It is filled in every run. */
    char reader_stack[WORLD_STACK];
    struct world_machine machine;
    struct world_crash crashes[WORLD_MAX_CRASHES]; /* last, since the file leaves them sparse */
};

/* Maps an existing world. NULL with errno set on failure. */
struct world *world_open(const char *path);

static inline const struct world_faults *world_faults(const struct world *world)
{
    return &world->faults[world->generation % 2];
}

/* Adds a note, unless it is there already. Warnings cannot crowd out the other kinds. */
void world_note(struct world *world, enum world_note_kind kind, const char *text);

static inline bool world_is_jetson(const struct world_machine *machine)
{
    return machine->gpu_count && machine->devices[0].flags & WORLD_TEGRA;
}

/* 10 * major + minor, as tables of architectures have it. A minor of two digits counts as 9, so
 * that 12.10 is taken for the last of its generation and not for 13.0. */
static inline int world_capability(const struct world_device *gpu)
{
    int64_t minor = gpu->property[PROP_minor];

    return (int)(10 * gpu->property[PROP_major] + (minor < 9 ? minor : 9));
}

/* How many GPUs of the machine this one's card is. */
static inline unsigned world_partitions(const struct world_device *gpu)
{
    return gpu->partition.count ?: 1;
}

/* The CUDA release that the driver supports under these faults; 0 when no driver is installed. */
static inline int world_driver(const struct world_machine *machine,
                               const struct world_faults *faults)
{
    if (faults->states.no_driver || !machine->driver)
        return 0;
    return faults->states.driver ?: machine->driver;
}

/* The driver's own number under these faults. */
static inline const char *world_driver_number(const struct world_machine *machine,
                                              const struct world_faults *faults)
{
    return faults->states.driver ? faults->states.driver_number : machine->driver_number;
}

/* The value that a scalar output of this kind now has. */
static inline uint64_t world_output(enum api_kind kind, uintptr_t address)
{
    return API_NARROW_OUTPUTS & 1U << kind ? *(const uint32_t *)address
                                           : *(const uint64_t *)address;
}
