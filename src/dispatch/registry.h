/* The registry's insides. Nothing in it is freed before the registry is, so what a call copies out
 * under the lock stays valid while its kernel runs without it. */
#pragma once

#include "dispatch/schema.h"

#include <pthread.h>

/* The first three in their order of priority; the last three cannot be overridden. */
enum key {
    KEY_CPU,
    KEY_BACKEND_SELECT,
    KEY_CATCH_ALL,
    KEY_CUDA,
    KEY_XPU,
    KEY_MPS,
    KEY_PRIVATE_USE,
    KEY_META,
    KEY_COMPOSITE_IMPLICIT,
    KEY_COMPOSITE_EXPLICIT,
    KEY_COUNT,
};

extern const char *const key_names[KEY_COUNT];

/* NULL is CPU. */
devcap_status key_parse(const char *name, enum key *key);

struct backend {
    const char *name;
    bool disabled;
    struct backend *next;
};

struct override {
    devcap_override visible; /* first, so that a pointer to it is one to the whole */
    const struct backend *backend;
};

struct slot {
    devcap_kernel *kernel;
    void *data;
    const devcap_override **overrides; /* room for DEVCAP_MAX_OVERRIDES, or NULL */
    size_t override_count;
};

struct op {
    const char *name;
    bool registered; /* it has a schema or a kernel, and is not only named by overrides */
    bool disabled;
    devcap_schema *schema;
    struct slot slots[KEY_COUNT];
};

struct devcap_registry {
    pthread_rwlock_t lock;
    struct arena arena;
    void *ops; /* a tsearch() tree */
    struct backend *backends;
    bool disabled_keys[KEY_COUNT];
};

/* All need the lock. */
struct op *registry_find(devcap_registry *registry, const char *name);
struct op *registry_find_or_add(devcap_registry *registry, const char *name);
/* `key_name` may be NULL, to go by priority. */
devcap_status registry_select(devcap_registry *registry, const char *name, const char *key_name,
                              const struct op **op, enum key *key);
