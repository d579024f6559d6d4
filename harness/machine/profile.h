/* A profile: one kind of GPU, and where each of its figures came from. */
#pragma once

#include "harness/input/yaml.h"
#include "shims/world/layouts.h"

enum { PROFILE_VERSION = 1, PROFILE_MAX_MIG = 7, PROFILE_MAX_SOURCE = 4096 };

enum profile_origin {
    PROFILE_UNSET,
    PROFILE_DERIVED,
    PROFILE_MEASURED,
    PROFILE_READ, /* from a dump that is being imported */
    PROFILE_OVERRIDDEN,
};

struct profile {
    struct world_device device;
    guint8 origin[PROP_COUNT];
    guint32 given_flags; /* those of the device's that are not derived */
    unsigned count;
    unsigned mig_count;
    char mig[PROFILE_MAX_MIG][16];
    const char *partition, *memory_partition; /* static: "cpx" and "nps4", or NULL */
    char driver[32];                          /* as --driver takes it; empty for the default */
    gboolean driver_derived;
    unsigned address_count;
    gint64 next_addresses[WORLD_MAX_DEVICES - 1]; /* of the GPUs after the first */
    char source[PROFILE_MAX_SOURCE];              /* each followed by a newline */
};

/* A PCI address as one number that sorts: domain << 16 | bus << 8 | device. */
static inline gint64 profile_address(const struct world_device *device)
{
    return device->property[PROP_pciDomainID] << 16 | device->property[PROP_pciBusID] << 8 |
           device->property[PROP_pciDeviceID];
}

/* From one GPU's bus to the next free one, so that hex and decimal differ as on real servers. */
enum { PROFILE_BUS_STEP = 0x11 };

/* The keys that turn a flag of an NVIDIA GPU on or off. The last has no key. */
extern const struct profile_flag {
    const char *key;
    enum world_device_flag flag;
    const char *meaning;
} profile_flags[];

/* Sets one slot. */
void profile_put(struct profile *profile, unsigned slot, gint64 value, enum profile_origin origin);

/* Sets one slot, and unsets those that followed from its old value and are not overridden too. */
void profile_override(struct profile *profile, unsigned slot, gint64 value);

/* Sets name, count, cc, gfx, memory, mig, a partition mode, driver, a flag, a property or
 * "ARRAY[INDEX]" from its text. */
gboolean profile_set(struct profile *profile, const char *key, const char *text,
                     enum profile_origin origin, GError **error);

/* Finds a property, or fails with the nearest of the properties and the NULL-terminated `others`.
 */
gboolean profile_find_property(const char *name, const char *const *others,
                               struct api_property *property, GError **error);

/* The numbers in "gfx90a:xnack-": 9, 0 and 10. FALSE if it is no such name. */
gboolean profile_gfx_version(const char *gfx, int version[3]);

/* Appends a profile for each document of the file to a GArray of struct profile. */
gboolean profile_read(const struct yaml_file *file, const char *name, GArray *profiles,
                      GError **error);

/* Derives whatever is unset from the architecture. */
void profile_complete(struct profile *profile);

/* Marks the slots that a vendor's properties struct holds. */
void profile_mark_layout(enum api_layout layout, gboolean slots[PROP_COUNT]);

/* Complete profiles as YAML that profile_read() takes. Free with g_free(). */
char *profile_format(const GArray *profiles);

/* The complete profiles that a --gpu value names. On failure, `offset` says where in it. */
GArray *profiles_resolve(const char *text, const char *folder, unsigned *offset, GError **error);
