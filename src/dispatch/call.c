/* One call: choose the key, bind the arguments, try the overrides, fall back. */
#include "base/why.h"
#include "dispatch/registry.h"

/* What a call needs from the registry, copied so that conditions and kernels run unlocked. */
struct plan {
    const devcap_schema *schema;
    enum key key;
    devcap_kernel *kernel;
    void *data;
    const devcap_override *overrides[DEVCAP_MAX_OVERRIDES];
    size_t override_count;
};

static devcap_status make_plan(devcap_registry *registry, const devcap_invocation *call,
                               struct plan *plan)
{
    const struct op *op;
    devcap_status status = registry_select(registry, call->op, call->key, &op, &plan->key);
    if (status != DEVCAP_OK)
        return status;
    const struct slot *slot = &op->slots[plan->key];
    plan->schema = op->schema;
    plan->kernel = slot->kernel;
    plan->data = slot->data;
    plan->override_count = 0;
    if (op->disabled || registry->disabled_keys[plan->key])
        return DEVCAP_OK;
    for (size_t i = 0; i < slot->override_count; i++)
        if (!((const struct override *)slot->overrides[i])->backend->disabled)
            plan->overrides[plan->override_count++] = slot->overrides[i];
    return DEVCAP_OK;
}

static devcap_status call_failed(const devcap_invocation *call)
{
    return fail(DEVCAP_PRECONDITION, "calling %s: %s", call->op, devcap_why());
}

devcap_status devcap_call(devcap_registry *registry, const devcap_invocation *call,
                          devcap_value *result)
{
    struct plan plan;
    devcap_value values[DEVCAP_MAX_ARGUMENTS];
    size_t count;
    *result = (devcap_value){.kind = DEVCAP_NONE};
    pthread_rwlock_rdlock(&registry->lock);
    devcap_status status = make_plan(registry, call, &plan);
    pthread_rwlock_unlock(&registry->lock);
    if (status != DEVCAP_OK ||
        schema_bind(plan.schema, call->arguments, call->count, values, &count) != DEVCAP_OK)
        return call_failed(call);

    const devcap_override *winner = NULL;
    for (size_t i = 0; i < plan.override_count && !winner; i++) {
        const devcap_override *override = plan.overrides[i];
        int answer = override->condition ? override->condition(values, count, override->data) : 1;
        if (answer > 0)
            winner = override;
        if (answer < 0 && !call->compiling) {
            devcap_fail(DEVCAP_INVALID, "the condition from %s failed: %s", override->backend,
                        devcap_why());
            return call_failed(call);
        }
    }

    if (winner)
        status = winner->kernel(values, count, result, winner->data);
    else if (call->compiling)
        return fail(DEVCAP_NOT_IMPLEMENTED, "no override of %s applies", call->op);
    else if (plan.kernel)
        status = plan.kernel(values, count, result, plan.data);
    else
        status = fail(DEVCAP_NOT_FOUND, "no implementation for %s", key_names[plan.key]);
    return status == DEVCAP_OK ? DEVCAP_OK : call_failed(call);
}
