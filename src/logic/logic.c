#include "logic/logic.h"
#include "base/array.h"
#include "base/ascii.h"
#include "base/file.h"

static const char *const part_keys[PART_COUNT] = {
    "MinimumRequiredVersion",
    "ScheduleName",
    "ArchitectureName",
    "DeviceNames",
    "ProblemType",
    "Solutions",
    "IndexOrder",
    "ExactLogic",
    "RangeLogic",
    "TileSelection",
    "PerfMetric",
    "LibraryType",
};

/* Tensile's code names for architectures; the newer ones go by their gfx names. */
static const char *const code_names[] = {"r9nano",       "vega", "arcturus", "aldebaran",
                                         "aquavanjaram", "navi", "gfx"};

static bool has_code_name(const char *name)
{
    for (size_t i = 0; i < LENGTH(code_names); i++)
        if (strstr(name, code_names[i]))
            return true;
    return false;
}

static bool read_version(struct logic *logic, const struct node *version)
{
    const char *at = node_is_scalar(version) ? version->text : "";
    for (size_t i = 0; i < 3; i++) {
        const size_t digits = strspn(at, DIGITS);
        if (digits == 0 || digits > 9 || at[digits] != (i < 2 ? '.' : '\0'))
            return tree_fail(&logic->tree, version,
                             "the version must be three numbers, like 4.33.0");
        logic->version[i] = (int)strtol(at, NULL, 10);
        at += digits + 1;
    }
    return true;
}

static bool read_architecture(struct logic *logic)
{
    const struct node *root = &logic->tree.root, *part = logic->parts[PART_ARCHITECTURE];
    const bool nested = part && part->kind == NODE_MAP;
    const struct node *count = node_get(nested ? part : root, "CUCount");
    logic->architecture = nested ? node_get(part, "Architecture") : part;
    if (!node_is_scalar(logic->architecture) || node_is_null(logic->architecture))
        return tree_fail(&logic->tree, part ? part : root, "expected an architecture, like gfx942");
    if (!node_is_null(count) && (!node_integer(count, &logic->cu_count) || logic->cu_count < 1))
        return tree_fail(&logic->tree, count, "CUCount must be a positive number or null");
    return true;
}

static bool expect(struct logic *logic, enum part part, enum node_kind kind)
{
    const struct node *node = logic->parts[part];
    return (node && node->kind == kind) ||
           tree_fail(&logic->tree, node ? node : &logic->tree.root, "%s must be a %s",
                     part_keys[part], kind == NODE_MAP ? "mapping" : "list");
}

size_t logic_table_length(const struct logic *logic)
{
    return node_is_null(logic->parts[PART_TABLE]) ? 0 : logic->parts[PART_TABLE]->count;
}

static bool is_list_of(const struct node *node, size_t least)
{
    return node->kind == NODE_LIST && node->count >= least;
}

bool logic_table_entry(struct logic *logic, size_t index, struct table_entry *entry)
{
    const struct node *row = &logic->parts[PART_TABLE]->items[index];
    if (!is_list_of(row, 2) || !is_list_of(&row->items[0], 3) || !is_list_of(&row->items[1], 1))
        return tree_fail(&logic->tree, row, "expected [[M, N, batch, K], [solution, performance]]");
    /* Without batching there are three sizes, which four leading dimensions may follow. */
    const struct node *sizes = &row->items[0], *size = sizes->items;
    const bool batched = sizes->count != 3 && sizes->count != 7;
    for (size_t i = 0; i < 4; i++) {
        if (i == 2 && !batched)
            entry->sizes[i] = 1;
        else if (!node_integer(size++, &entry->sizes[i]) || entry->sizes[i] < 0)
            return tree_fail(&logic->tree, size - 1, "a size must be a whole number");
    }
    int64_t solution;
    const size_t count = logic->parts[PART_SOLUTIONS]->count;
    if (!node_integer(row->items[1].items, &solution) || (uint64_t)solution >= count)
        return tree_fail(&logic->tree, row->items[1].items,
                         "expected the index of one of the %zu solutions", count);
    entry->solution = solution;
    return true;
}

static bool check_body(struct logic *logic)
{
    struct tree *tree = &logic->tree;
    const struct node *root = &tree->root, *type = logic->parts[PART_LIBRARY_TYPE];
    if (root->kind == NODE_LIST && root->count <= PART_RANGES)
        return tree_fail(tree, &root->items[root->count - 1],
                         "the file ends after %u of at least 9 elements", root->count);
    if ((type || root->kind == NODE_MAP) &&
        (!node_is_scalar(type) || node_is_null(type) || !type->count))
        return tree_fail(tree, type ? type : root, "expected a LibraryType, like Equality");
    if (!expect(logic, PART_PROBLEM, NODE_MAP) || !expect(logic, PART_SOLUTIONS, NODE_LIST) ||
        (!node_is_null(logic->parts[PART_TABLE]) && !expect(logic, PART_TABLE, NODE_LIST)))
        return false;
    const struct node *solutions = logic->parts[PART_SOLUTIONS];
    for (size_t i = 0; i < solutions->count; i++)
        if (solutions->items[i].kind != NODE_MAP)
            return tree_fail(tree, &solutions->items[i], "a solution must be a mapping");
    struct table_entry entry;
    for (size_t i = 0; i < logic_table_length(logic); i++)
        if (!logic_table_entry(logic, i, &entry))
            return false;
    return true;
}

/* Returns the version, which is what marks a logic file. */
static const struct node *find_parts(struct logic *logic)
{
    const struct node *root = &logic->tree.root;
    const bool list = root->kind == NODE_LIST;
    for (size_t i = 0; i < PART_COUNT; i++)
        logic->parts[i] = list && i < root->count ? &root->items[i] : node_get(root, part_keys[i]);
    logic->default_solution = node_get(root, "DefaultSolution");
    const struct node *first = logic->parts[PART_VERSION];
    return list ? node_get(first, part_keys[PART_VERSION]) : first;
}

devcap_status logic_open(struct logic *logic, const char *path, bool header_only)
{
    *logic = (struct logic){.tree.path = path};
    const char *name = basename(path);
    if (!strchr(name, '_') && !strstr(name, "hip") && !has_code_name(name))
        return fail(DEVCAP_NOT_FOUND, "%s: not named like a logic file", path);
    char *bytes;
    size_t size;
    devcap_status status = file_read(path, TREE_MAX_MIB, &bytes, &size);
    if (status != DEVCAP_OK)
        return status;
    status = tree_parse(&logic->tree, bytes, size, header_only ? PART_ARCHITECTURE + 1 : 0);
    /* Whether what cannot be read was a logic file, only its name or its first key can tell. */
    const bool named = strstr(name, "Cijk") || strstr(name, "Cij_");
    const bool marked = memmem(bytes, size, "MinimumRequiredVersion", 22);
    free(bytes);
    if (status == DEVCAP_INVALID && !named && !marked)
        return fail(DEVCAP_NOT_FOUND, "%s, so it is no logic file", devcap_why());
    if (status != DEVCAP_OK)
        return status;

    const struct node *version = find_parts(logic), *root = &logic->tree.root;
    if (!version && !(named && (root->kind == NODE_LIST || node_is_scalar(root))))
        return fail(DEVCAP_NOT_FOUND, "%s: not a logic file", path);
    if (!version)
        tree_fail(&logic->tree, root, "expected MinimumRequiredVersion");
    else if (read_version(logic, version) && read_architecture(logic) && !header_only)
        check_body(logic);
    return logic->tree.status;
}

void logic_close(struct logic *logic)
{
    arena_clear(&logic->tree.arena);
}

const struct node *logic_setting(const struct logic *logic, const struct node *solution,
                                 const char *key)
{
    const struct node *value = node_get(solution, key);
    return value ? value : node_get(logic->default_solution, key);
}

void logic_replace(struct logic *logic, enum part part, struct node value)
{
    struct node *root = &logic->tree.root;
    const struct node pair[] = {node_plain(part_keys[part]), value};
    if (root->kind == NODE_MAP) {
        *root = node_with(&logic->tree, root, pair, 2);
        return;
    }
    struct node *items = tree_nodes(&logic->tree, root->count);
    if (items) {
        root->items = memcpy(items, root->items, root->count * sizeof *items);
        items[part] = part == PART_VERSION ? node_with(&logic->tree, &items[part], pair, 2) : value;
    }
}
