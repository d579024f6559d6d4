/* Adding, disabling and reordering overrides. */
#include "base/why.h"
#include "dispatch/registry.h"

#include <string.h>

static struct backend *find_or_add_backend(devcap_registry *registry, const char *name)
{
    struct backend *backend = registry->backends;
    for (; backend; backend = backend->next)
        if (strcmp(backend->name, name) == 0)
            return backend;
    backend = arena_alloc(&registry->arena, sizeof *backend);
    if (!backend || !(backend->name = arena_text(&registry->arena, name, strlen(name))))
        return NULL;
    backend->next = registry->backends;
    return registry->backends = backend;
}

static devcap_status append(devcap_registry *registry, const devcap_override *given, enum key key)
{
    struct op *op = registry_find_or_add(registry, given->op);
    struct backend *backend = op ? find_or_add_backend(registry, given->backend) : NULL;
    if (!backend)
        return DEVCAP_NO_MEMORY;
    struct slot *slot = &op->slots[key];
    if (slot->override_count == DEVCAP_MAX_OVERRIDES)
        return fail(DEVCAP_INVALID, "%s has reached the limit of %d overrides for %s", op->name,
                    DEVCAP_MAX_OVERRIDES, key_names[key]);
    if (!slot->overrides)
        slot->overrides = arena_alloc(&registry->arena, DEVCAP_MAX_OVERRIDES * sizeof(void *));
    struct override *added = slot->overrides ? arena_alloc(&registry->arena, sizeof *added) : NULL;
    if (!added)
        return DEVCAP_NO_MEMORY;
    *added = (struct override){*given, backend};
    added->visible.backend = backend->name;
    added->visible.op = op->name;
    added->visible.key = key_names[key];
    slot->overrides[slot->override_count++] = &added->visible;
    return DEVCAP_OK;
}

devcap_status devcap_add_override(devcap_registry *registry, const devcap_override *override)
{
    enum key key;
    if (!override->backend || !override->op || !override->key || !override->kernel)
        return fail(DEVCAP_INVALID, "an override needs a backend, an operator, a key and a kernel");
    if (strncmp(override->op, "aten::", strlen("aten::")) != 0)
        return fail(DEVCAP_INVALID, "only aten operators can be overridden, not %s", override->op);
    if (key_parse(override->key, &key) != DEVCAP_OK)
        return DEVCAP_INVALID;
    if (key >= KEY_META)
        return fail(DEVCAP_INVALID, "the key %s cannot be overridden", override->key);
    if (!override->condition && !override->unconditional)
        return fail(DEVCAP_INVALID, "an override needs a condition, or `unconditional`");

    pthread_rwlock_wrlock(&registry->lock);
    devcap_status status = append(registry, override, key);
    pthread_rwlock_unlock(&registry->lock);
    return status;
}

/* A name may be disabled before anything is registered under it. */
static devcap_status set_disabled(devcap_registry *registry, devcap_scope scope, const char *name,
                                  bool disabled)
{
    enum key key;
    if (scope == DEVCAP_BY_BACKEND) {
        struct backend *backend = find_or_add_backend(registry, name);
        if (!backend)
            return DEVCAP_NO_MEMORY;
        backend->disabled = disabled;
    } else if (scope == DEVCAP_BY_OPERATOR) {
        struct op *op = registry_find_or_add(registry, name);
        if (!op)
            return DEVCAP_NO_MEMORY;
        op->disabled = disabled;
    } else if (key_parse(name, &key) == DEVCAP_OK) {
        registry->disabled_keys[key] = disabled;
    } else {
        return DEVCAP_INVALID;
    }
    return DEVCAP_OK;
}

devcap_status devcap_set_enabled(devcap_registry *registry, devcap_scope scope, const char *name,
                                 bool enabled)
{
    if (!name || (unsigned)scope > DEVCAP_BY_KEY)
        return fail(DEVCAP_INVALID, "name a backend, an operator or a key");
    pthread_rwlock_wrlock(&registry->lock);
    devcap_status status = set_disabled(registry, scope, name, !enabled);
    pthread_rwlock_unlock(&registry->lock);
    return status;
}

static devcap_status reorder_slot(struct slot *slot, devcap_reorder *reorder, void *data)
{
    const devcap_override *order[DEVCAP_MAX_OVERRIDES];
    const size_t count = slot->override_count;
    memcpy(order, slot->overrides, count * sizeof *order);
    if (!reorder(order, count, data))
        return fail(DEVCAP_INVALID, "the reorder function failed");
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        while (place < count && order[place] != slot->overrides[i])
            place++;
        if (place == count)
            return fail(DEVCAP_INVALID, "the reorder function lost the override from %s",
                        slot->overrides[i]->backend);
    }
    memcpy(slot->overrides, order, count * sizeof *order);
    return DEVCAP_OK;
}

devcap_status devcap_reorder_overrides(devcap_registry *registry, const char *name,
                                       const char *key_name, devcap_reorder *reorder, void *data)
{
    enum key key;
    if (key_parse(key_name, &key) != DEVCAP_OK)
        return DEVCAP_INVALID;
    pthread_rwlock_wrlock(&registry->lock);
    struct op *op = registry_find(registry, name);
    devcap_status status =
        op && op->slots[key].override_count
            ? reorder_slot(&op->slots[key], reorder, data)
            : fail(DEVCAP_NOT_FOUND, "%s has no overrides for %s", name, key_names[key]);
    pthread_rwlock_unlock(&registry->lock);
    return status;
}
