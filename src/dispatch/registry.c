/* Operators by name, and the choice among their dispatch keys. */
#include "dispatch/registry.h"
#include "base/why.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const key_names[KEY_COUNT] = {
    "CPU",
    "BackendSelect",
    "CatchAll",
    "CUDA",
    "XPU",
    "MPS",
    "PrivateUse1",
    "Meta",
    "CompositeImplicitAutograd",
    "CompositeExplicitAutograd",
};

devcap_status key_parse(const char *name, enum key *key)
{
    for (*key = KEY_CPU; *key < KEY_COUNT; ++*key)
        if (!name || strcmp(name, key_names[*key]) == 0)
            return DEVCAP_OK;
    return fail(DEVCAP_INVALID, "unknown dispatch key `%s`", name);
}

devcap_registry *devcap_registry_new(void)
{
    devcap_registry *registry = calloc(1, sizeof *registry);
    if (!registry)
        return (void)fail_memory(), NULL;
    /* Registration must get its turn among threads that never stop calling. */
    registry->lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    return registry;
}

static void free_op(void *op)
{
    devcap_schema_free(((struct op *)op)->schema);
}

void devcap_registry_free(devcap_registry *registry)
{
    if (!registry)
        return;
    tdestroy(registry->ops, free_op);
    arena_clear(&registry->arena);
    pthread_rwlock_destroy(&registry->lock);
    free(registry);
}

/* A name is an op's first member, so a pointer to one serves as a search key. */
static int compare_names(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

struct op *registry_find(devcap_registry *registry, const char *name)
{
    struct op **found = tfind(&name, &registry->ops, compare_names);
    return found ? *found : NULL;
}

struct op *registry_find_or_add(devcap_registry *registry, const char *name)
{
    struct op *op = registry_find(registry, name);
    if (op)
        return op;
    op = arena_alloc(&registry->arena, sizeof *op);
    if (op && (op->name = arena_text(&registry->arena, name, strlen(name))) &&
        tsearch(op, &registry->ops, compare_names))
        return op;
    return (void)fail_memory(), NULL;
}

devcap_status devcap_define(devcap_registry *registry, const char *text)
{
    devcap_schema *schema;
    devcap_status status = devcap_schema_parse(text, &schema);
    if (status != DEVCAP_OK)
        return status;
    pthread_rwlock_wrlock(&registry->lock);
    struct op *op = registry_find_or_add(registry, schema->name);
    if (op) {
        schema->replaced = op->schema;
        op->schema = schema;
        op->registered = true;
    } else {
        devcap_schema_free(schema);
    }
    pthread_rwlock_unlock(&registry->lock);
    return op ? DEVCAP_OK : DEVCAP_NO_MEMORY;
}

devcap_status devcap_implement(devcap_registry *registry, const char *name, const char *key_name,
                               devcap_kernel *kernel, void *data)
{
    enum key key;
    if (!name || !kernel)
        return fail(DEVCAP_INVALID, "an implementation needs an operator and a kernel");
    if (key_parse(key_name, &key) != DEVCAP_OK)
        return DEVCAP_INVALID;
    pthread_rwlock_wrlock(&registry->lock);
    struct op *op = registry_find_or_add(registry, name);
    if (op) {
        op->slots[key].kernel = kernel;
        op->slots[key].data = data;
        op->registered = true;
    }
    pthread_rwlock_unlock(&registry->lock);
    return op ? DEVCAP_OK : DEVCAP_NO_MEMORY;
}

static devcap_status select_by_priority(const struct op *op, enum key *chosen)
{
    int count = 0;
    for (enum key key = KEY_CPU; key < KEY_COUNT; key++) {
        if (!op->slots[key].kernel)
            continue;
        *chosen = key;
        count++;
        if (key <= KEY_CATCH_ALL)
            break;
    }
    if (count == 1)
        return DEVCAP_OK;
    if (count == 0)
        return fail(DEVCAP_NOT_FOUND, "%s has no implementation", op->name);

    char keys[256] = "", *end = keys;
    for (enum key key = KEY_CPU; key < KEY_COUNT; key++)
        if (op->slots[key].kernel)
            end += sprintf(end, "%s%s", end == keys ? "" : ", ", key_names[key]);
    return fail(DEVCAP_INVALID, "%s is ambiguous: it has implementations for %s", op->name, keys);
}

devcap_status registry_select(devcap_registry *registry, const char *name, const char *key_name,
                              const struct op **op, enum key *key)
{
    *op = registry_find(registry, name);
    if (!*op || !(*op)->registered)
        return fail(DEVCAP_NOT_FOUND, "unknown operator %s", name);
    return key_name ? key_parse(key_name, key) : select_by_priority(*op, key);
}

devcap_status devcap_resolve(devcap_registry *registry, const char *name, const char **key_name)
{
    const struct op *op;
    enum key key = KEY_CPU;
    pthread_rwlock_rdlock(&registry->lock);
    devcap_status status = registry_select(registry, name, NULL, &op, &key);
    pthread_rwlock_unlock(&registry->lock);
    *key_name = status == DEVCAP_OK ? key_names[key] : NULL;
    return status;
}
