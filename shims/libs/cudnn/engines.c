/* From a graph of operations to its engine, its plan and its execution. A graph has one engine,
 * without notes, knobs or a workspace, unless the GPU cannot compute it. */
#include <stdlib.h>

#include "shims/libs/cudnn/node.h"

/* cudnn-frontend and XLA ask for engines by number, and any of these is that one. */
enum { ENGINE_COUNT = 128 };

/* What the tensors of a graph ask for. */
struct survey {
    int capability;
    int64_t *ids, count;
};

static int add_tensor(struct survey *survey, const struct node *tensor)
{
    const int capability = type_capability((int)node_number(tensor, TENSOR_TYPE, 0, TYPE_FLOAT));
    const int64_t id = node_number(tensor, TENSOR_ID, 0, 0);

    survey->capability = capability > survey->capability ? capability : survey->capability;
    if (node_number(tensor, TENSOR_IS_VIRTUAL, 0, false) || node_value(tensor, TENSOR_CONSTANT))
        return 0;
    for (int64_t i = 0; i < survey->count; i++)
        if (survey->ids[i] == id)
            return 0;
    int64_t *ids = reallocarray(survey->ids, survey->count + 1, sizeof *ids);
    REQUIRE(ids, ALLOC_FAILED);
    survey->ids = ids;
    ids[survey->count++] = id;
    return 0;
}

static int add_tensors(struct survey *survey, const struct node *node)
{
    int error = node->kind == NODE_TENSOR ? add_tensor(survey, node) : 0;

    for (const struct value *value = node->values; value; value = value->next)
        for (int64_t i = 0; !error && value->type == VALUE_NODE && i < value->count; i++)
            error = add_tensors(survey, node_child(node, value->name, i));
    return error;
}

static bool is_operation(const struct node *node)
{
    for (const struct value *value = node->values; value; value = value->next)
        if (value->type == VALUE_NODE && value->count &&
            node_child(node, value->name, 0)->kind == NODE_TENSOR)
            return node->kind != NODE_TENSOR;
    return false;
}

static int derive_graph(struct node *graph)
{
    struct survey survey = {0};

    for (int64_t i = 0; i < node_count(graph, GRAPH_OPERATIONS); i++)
        VALID(is_operation(node_child(graph, GRAPH_OPERATIONS, i)));
    int error = add_tensors(&survey, graph)
                    ?: node_set(graph, GRAPH_NEEDS, VALUE_INT64, survey.count, survey.ids);

    free(survey.ids);
    graph->least_capability = survey.capability;
    return error ?: node_set(graph, GRAPH_ENGINES, VALUE_INT64, 1, &(int64_t){ENGINE_COUNT});
}

/* A node is for the device that it names, or for its handle's, or its parent's, or the current. */
static int choose_gpu(struct node *node, int device, const struct node *parent)
{
    if (node_child(node, device, 0))
        node->capability = node_child(node, device, 0)->capability;
    node->capability = node->capability ?: parent->capability;
    if (!node->capability) {
        REQUIRE(stand_in_admit(NEEDS_CONTEXT) == 0, NOT_INITIALIZED);
        node->capability = stand_in_capability();
    }
    return 0;
}

static int check_support(const struct node *graph, int capability)
{
    const char *refusal = attention_refusal(graph, capability);

    if (capability < graph->least_capability)
        return errors_explain(ARCH_MISMATCH, "this GPU lacks one of the graph's data types");
    return refusal ? errors_explain(NOT_SUPPORTED, refusal) : 0;
}

static int derive_engine(struct node *engine)
{
    SUPPORTED(within(node_number(engine, ENGINE_INDEX, 0, 0), 0, ENGINE_COUNT - 1));
    return choose_gpu(engine, ENGINE_DEVICE, node_child(engine, ENGINE_GRAPH, 0));
}

static int derive_config(struct node *config)
{
    const struct node *engine = node_child(config, CONFIG_ENGINE, 0);

    config->capability = engine->capability;
    return check_support(node_child(engine, ENGINE_GRAPH, 0), engine->capability)
               ?: node_set(config, CONFIG_WORKSPACE, VALUE_INT64, 1, &(int64_t){0})
               ?: node_set(config, CONFIG_SHARED_MEMORY, VALUE_INT32, 1, &(int){0});
}

int engines_configure(struct node *owner, int name, struct node *graph, int64_t index)
{
    struct node *engine = node_new(NODE_ENGINE), *config = node_new(NODE_CONFIG);
    int error = ALLOC_FAILED;

    if (engine && config) {
        engine->capability = owner->capability;
        engine->is_final = config->is_final = true;
        error = node_set(engine, ENGINE_GRAPH, VALUE_NODE, 1, &graph)
                    ?: node_set(engine, ENGINE_INDEX, VALUE_INT64, 1, &index)
                    ?: node_set(config, CONFIG_ENGINE, VALUE_NODE, 1, &engine)
                    ?: derive_config(config)
                    ?: node_set(owner, name, VALUE_NODE, 1, &config);
    }
    node_release(engine);
    node_release(config);
    return error;
}

/* A graph without an engine has no results, and cudnn-frontend then asks why. */
static int derive_heuristic(struct node *heuristic)
{
    struct node *graph = node_child(heuristic, HEURISTIC_GRAPH, 0);
    int error = choose_gpu(heuristic, HEURISTIC_DEVICE, graph);

    if (error || check_support(graph, heuristic->capability))
        return error;
    return engines_configure(heuristic, HEURISTIC_RESULTS, graph, 0);
}

static int derive_plan(struct node *plan)
{
    int error = node_value(plan, PLAN_JSON) ? serial_read(plan) : 0;
    const struct node *config = node_child(plan, PLAN_CONFIG, 0);

    if (error)
        return error;
    REQUIRE(config, NOT_FINALIZED);
    plan->capability = config->capability;
    return node_set(plan, PLAN_WORKSPACE, VALUE_INT64, 1, &(int64_t){0}) ?: serial_write(plan);
}

static int derive_device(struct node *node)
{
    const struct world_device *device;

    if (node_value(node, DEVICE_JSON))
        return serial_read(node);
    if (!node->capability) {
        REQUIRE(stand_in_admit(NEEDS_DRIVER) == 0, NOT_INITIALIZED);
        const int ordinal = (int)node_number(node, DEVICE_ORDINAL, 0, 0);
        REQUIRE(platform_device(FRONT_VENDOR, ordinal, &device) == 0, NOT_INITIALIZED);
        node->capability = world_capability(device);
    }
    return serial_write(node);
}

int engines_derive(struct node *node)
{
    switch (node->kind) {
    case NODE_GRAPH:
        return derive_graph(node);
    case NODE_ENGINE:
        return derive_engine(node);
    case NODE_CONFIG:
        return derive_config(node);
    case NODE_HEURISTIC:
        return derive_heuristic(node);
    case NODE_PLAN:
        return derive_plan(node);
    case NODE_DEVICE:
        return derive_device(node);
    default:
        return 0;
    }
}

static bool gives(const struct node *pack, int64_t id)
{
    for (int64_t i = 0; i < node_count(pack, PACK_IDS); i++)
        if (node_number(pack, PACK_IDS, i, 0) == id)
            return node_number(pack, PACK_ADDRESSES, i, 0);
    return false;
}

FAKE(NEEDS_NOTHING, cudnnBackendExecute, const void *handle, const void *plan_descriptor,
     const void *pack_descriptor)
{
    const struct node *plan = backend_final(plan_descriptor, NODE_PLAN);
    const struct node *pack = backend_final(pack_descriptor, NODE_PACK);

    VALID(handle_capability(handle) && plan && pack);
    REQUIRE(handle_capability(handle) == plan->capability, ARCH_MISMATCH);
    const struct node *graph = node_child(engines_of_plan(plan), ENGINE_GRAPH, 0);
    for (int64_t i = 0; i < node_count(graph, GRAPH_NEEDS); i++)
        REQUIRE(gives(pack, node_number(graph, GRAPH_NEEDS, i, 0)), NULL_POINTER);
    const struct value *addresses = node_value(pack, PACK_ADDRESSES);
    return handle_skip_on(handle, addresses ? (const uintptr_t *)addresses->elements : NULL,
                          (unsigned)node_count(pack, PACK_ADDRESSES));
}

FAKE(NEEDS_NOTHING, cudnnGetExecutionPlanWorkspaceSize, const void *handle, const void *plan,
     const void *pack, size_t *size)
{
    VALID(handle_capability(handle) && size);
    VALID(backend_final(plan, NODE_PLAN) && backend_final(pack, NODE_PACK));
    *size = 0;
    return 0;
}
