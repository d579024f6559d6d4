#include "logic/problem.h"
#include "base/array.h"
#include "logic/datatype.h"

#include <string.h>
#include <strings.h>

enum { MAX_KEYS = 128 };

/* Keys that keep their given value, and their defaults. */
static const struct {
    const char *key, *value;
} defaults[] = {
    {"Activation", "false"},
    {"ActivationNoGuard", "false"},
    {"AllowNoFreeDims", "false"},
    {"Batched", "false"},
    {"BiasSrc", "D"},
    {"ComplexConjugateA", "false"},
    {"ComplexConjugateB", "false"},
    {"Gradient", "false"},
    {"GroupedGemm", "false"},
    {"HighPrecisionAccumulate", "false"},
    {"MirrorDimsA", "[]"},
    {"MirrorDimsB", "[]"},
    {"MirrorDimsMetadata", "[]"},
    {"OperationType", "GEMM"},
    {"OutputAmaxD", "false"},
    {"SetConstStrideA", "[]"},
    {"SetConstStrideB", "[]"},
    {"SetConstStrideBias", "[]"},
    {"SilentHighPrecisionAccumulate", "false"},
    {"Sparse", "0"},
    {"StochasticRounding", "false"},
    {"StridedBatched", "true"},
    {"SupportUserArgs", "true"},
    {"TileAwareSelection", "false"},
    {"TransposeA", "false"},
    {"TransposeB", "true"},
    {"UseBeta", "true"},
    {"UseBias", "0"},
    {"UseE", "false"},
    {"UseInitialStridesAB", "false"},
    {"UseInitialStridesCD", "false"},
    {"UseScaleAB", ""},
    {"UseScaleAlphaVec", "0"},
    {"UseScaleCD", "false"},
    /* Later versions' keys, never added here. Dropping one would describe another problem. */
    {"DataTypeMXSA", NULL},
    {"DataTypeMXSB", NULL},
    {"MXBlockA", NULL},
    {"MXBlockB", NULL},
    {"MetadataLayout", NULL},
    {"SwizzleTensorA", NULL},
    {"SwizzleTensorB", NULL},
};

struct problem {
    struct tree *tree;
    const struct node *given;
    struct node *pairs;
    size_t count;
    int input, output, compute;
};

/* The value of a key that is set, or where a new one's would go. */
static struct node *find(struct problem *problem, const char *key)
{
    size_t i = 0;
    while (i < problem->count && !node_is(&problem->pairs[i], key))
        i += 2;
    return &problem->pairs[i + 1];
}

static void set(struct problem *problem, const char *key, struct node value)
{
    struct node *slot = find(problem, key);
    if (slot > problem->pairs + problem->count)
        problem->count += 2;
    slot[-1] = node_plain(key);
    slot[0] = value;
}

static void set_number(struct problem *problem, const char *key, int value)
{
    set(problem, key, node_number(problem->tree, value));
}

static void set_flag(struct problem *problem, const char *key, bool value)
{
    set(problem, key, node_plain(value ? "true" : "false"));
}

static void set_list(struct problem *problem, const char *key, const int *values, size_t count)
{
    set(problem, key, node_numbers(problem->tree, values, count));
}

/* A switch, which files write as a YAML 1.1 boolean or as a number. */
static int64_t level(struct problem *problem, const char *key)
{
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    const struct node *node = find(problem, key);
    int64_t value;
    if (node_integer(node, &value))
        return value;
    for (size_t i = 0; node->kind == NODE_PLAIN && i < LENGTH(words); i++)
        if (strcasecmp(node->text, words[i]) == 0)
            return (int64_t)(i % 2);
    return tree_fail(problem->tree, node, "%s must be true, false or a number", key);
}

static void set_defaults(struct problem *problem)
{
    for (size_t i = 0; i < LENGTH(defaults); i++) {
        const struct node *given = node_get(problem->given, defaults[i].key);
        const char *value = defaults[i].value;
        if (given)
            set(problem, defaults[i].key, *given);
        else if (value && *value == '[')
            set_list(problem, defaults[i].key, NULL, 0);
        else if (value)
            set(problem, defaults[i].key,
                *value ? node_plain(value) : (struct node){.text = "", .kind = NODE_QUOTED});
    }
}

static int read_type(struct problem *problem, const struct node *node, const char *key)
{
    int type;
    return datatype_read(node, &type)
               ? type
               : tree_fail(problem->tree, node, "%s must be a data type: 0 to %d, or a code like H",
                           key, TYPE_COUNT - 1);
}

static int set_type(struct problem *problem, const char *key, int otherwise)
{
    const struct node *given = node_get(problem->given, key);
    int type = given ? read_type(problem, given, key) : otherwise;
    set_number(problem, key, type);
    return type;
}

static void set_types(struct problem *problem)
{
    const int input = problem->input = set_type(problem, "DataType", TYPE_S);
    for (int i = 0; i < 2; i++) {
        const char *mac = i ? "MacDataTypeB" : "MacDataTypeA";
        int operand = node_get(problem->given, mac)
                          ? datatype_of_operand(set_type(problem, mac, input), i)
                          : input;
        set_type(problem, i ? "DataTypeB" : "DataTypeA", operand);
    }
    problem->output = set_type(problem, "DestDataType", input);
    set_type(problem, "DataTypeE", problem->output);
    problem->compute = set_type(problem, "ComputeDataType", problem->output);
    set_type(problem, "DataTypeAmaxD", problem->compute);
    set_type(problem, "F32XdlMathOp", TYPE_S);
    if (level(problem, "Sparse"))
        set_number(problem, "DataTypeMetadata", TYPE_I8);

    if (level(problem, "HighPrecisionAccumulate") && problem->compute == input &&
        (input == TYPE_H || input == TYPE_B || input == TYPE_I8))
        set_number(problem, "ComputeDataType",
                   problem->compute = input == TYPE_I8 ? TYPE_I : TYPE_S);
    if (!datatype_supports_gemm(input, problem->output, problem->compute))
        tree_fail(problem->tree, node_get(problem->given, "DataType"),
                  "Tensile has no GEMM with the input, output and compute types %s/%s/%s",
                  datatype_code(input), datatype_code(problem->output),
                  datatype_code(problem->compute));
}

/* Index 0 is M, 1 is N, then comes the batch if there is one, and last the summation. */
static void set_indices(struct problem *problem)
{
    const bool batched = level(problem, "Batched");
    const bool transpose_a = level(problem, "TransposeA"),
               transpose_b = level(problem, "TransposeB");
    const int64_t sparse = level(problem, "Sparse");
    const int sum = 2 + batched;
    set_list(problem, "IndexAssignmentsA", (int[]){transpose_a ? sum : 0, transpose_a ? 0 : sum, 2},
             sum);
    set_list(problem, "IndexAssignmentsB", (int[]){transpose_b ? 1 : sum, transpose_b ? sum : 1, 2},
             sum);
    set_list(problem, "IndexAssignmentsMetadata", (int[]){sum, sparse == 2, 2}, sum);
    set_list(problem, "IndexAssignmentsLD", (int[]){sum + 1, sum + 2, sum + 3, sum + 4}, 4);
    set_list(problem, "IndicesFree", (int[]){0, 1}, 2);
    set_list(problem, "IndicesBatch", (int[]){2}, batched);
    set_list(problem, "IndicesSummation", &sum, 1);
    const struct {
        const char *key;
        int value;
    } numbers[] = {
        {"Index0", 0},
        {"Index1", 1},
        {"Index01A", 0},
        {"Index01B", 1},
        {"Tensor0", 0},
        {"Tensor1", 1},
        {"TileA", 0},
        {"TileB", 1},
        {"IndexUnroll", sum},
        {"IndexUnrollA", !transpose_a},
        {"IndexUnrollB", transpose_b},
        {"IndexUnrollM", 0},
        {"NumIndicesC", sum},
        {"NumIndicesFree", 2},
        {"NumIndicesBatch", batched},
        {"NumIndicesSummation", 1},
        {"NumIndicesLD", 4},
        {"TotalIndices", sum + 1},
    };
    for (size_t i = 0; i < LENGTH(numbers); i++)
        set_number(problem, numbers[i].key, numbers[i].value);
    set_flag(problem, "TLUA", !transpose_a);
    set_flag(problem, "TLUB", transpose_b);
    set_flag(problem, "AssignedDerivedParameters", true);
    if (sparse) {
        set_number(problem, "Index01Metadata", sparse == 2);
        set_flag(problem, "TLUMetadata", false);
    }
}

static void set_bias(struct problem *problem)
{
    const struct node *given = node_get(problem->given, "BiasDataTypeList");
    const bool mentioned = node_get(problem->given, "UseBias");
    const int implied[] = {problem->input, problem->compute, problem->output};
    bool wanted[TYPE_COUNT] = {0};
    if (given && given->kind != NODE_LIST)
        tree_fail(problem->tree, given, "BiasDataTypeList must be a list");
    else if (given)
        for (size_t i = 0; i < given->count; i++)
            wanted[read_type(problem, &given->items[i], "each of BiasDataTypeList")] = true;
    else
        for (size_t i = 0; i < LENGTH(implied); i++)
            wanted[implied[i]] = implied[i] != TYPE_I8;

    int types[TYPE_COUNT];
    size_t count = 0;
    for (int type = 0; mentioned && type < TYPE_COUNT; type++)
        if (wanted[type])
            types[count++] = type;
    set_list(problem, "BiasDataTypeList", types, count);
    set_flag(problem, "BetaOnlyUseBias",
             problem->compute == problem->output && level(problem, "UseBias") > 0);
}

static void set_activation(struct problem *problem)
{
    const struct node *given = node_get(problem->given, "ActivationType");
    const bool active = node_get(problem->given, "Activation") &&
                        (node_is(given, "all") || node_is(given, "hipblaslt_all"));
    set(problem, "ActivationType", active ? *given : node_plain("none"));

    const int compute = problem->compute,
              type = set_type(problem, "ActivationComputeDataType", compute);
    const bool widens = datatype_bits(problem->input) < datatype_bits(problem->output);
    if (active &&
        (type != problem->output || (widens && datatype_bits(type) != datatype_bits(compute))))
        set_number(problem, "ActivationComputeDataType", compute);

    /* E holds the activation's input, which its gradient needs. */
    const bool gradient = level(problem, "Gradient"), use_e = level(problem, "UseE");
    if (use_e != (active && (use_e || gradient)))
        set_flag(problem, "UseE", !use_e);
    if (!(active && gradient) && level(problem, "ActivationNoGuard"))
        set_flag(problem, "ActivationNoGuard", false);
    const struct node *source = find(problem, "BiasSrc");
    if (!gradient)
        set(problem, "BiasSrc", node_plain("D"));
    else if (!node_is(source, "A") && !node_is(source, "B") && !node_is(source, "D"))
        tree_fail(problem->tree, source, "BiasSrc must be A, B or D");
}

bool problem_complete(struct tree *tree, const struct node *given, struct node *completed,
                      struct text *dropped)
{
    struct problem problem = {
        .tree = tree, .given = given, .pairs = tree_nodes(tree, 2 * MAX_KEYS)};
    if (!problem.pairs)
        return false;
    if (!node_get(given, "DataType"))
        return tree_fail(tree, given, "the problem type has no DataType");
    set_defaults(&problem);
    if (!node_is(find(&problem, "OperationType"), "GEMM"))
        return tree_fail(tree, find(&problem, "OperationType"), "the OperationType must be GEMM");
    set_types(&problem);
    set_indices(&problem);
    set_bias(&problem);
    set_activation(&problem);

    node_sort_pairs(problem.pairs, problem.count);
    *completed =
        (struct node){.items = problem.pairs, .count = (uint32_t)problem.count, .kind = NODE_MAP};
    for (size_t i = 0; i < given->count; i += 2) {
        const char *key = given->items[i].text;
        if (!node_get(completed, key) && strcmp(key, "<<") != 0) {
            text_add(dropped, dropped->length ? ", " : "");
            text_add(dropped, key);
        }
    }
    return tree->status == DEVCAP_OK;
}
