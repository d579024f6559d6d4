#include "logic/tree.h"
#include "base/why.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool tree_fail(struct tree *tree, const struct node *place, const char *format, ...)
{
    if (tree->status != DEVCAP_OK)
        return false;
    char problem[WHY_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    tree->status = fail(DEVCAP_INVALID, "%s:%u:%u: %s", tree->path, place->line + 1,
                        place->column + 1, problem);
    return false;
}

struct node *tree_nodes(struct tree *tree, size_t count)
{
    struct node *nodes = arena_alloc(&tree->arena, count * sizeof *nodes);
    if (!nodes)
        tree->status = DEVCAP_NO_MEMORY;
    return nodes;
}

static int compare_keys(const void *left, const void *right)
{
    return strcmp(((const struct node *)left)->text, ((const struct node *)right)->text);
}

const struct node *node_sort_pairs(struct node *items, size_t count)
{
    /* Tensile writes them sorted, so the first pass is usually the only one. */
    for (bool sorted = false;; sorted = true) {
        size_t i = 2;
        while (i < count && compare_keys(&items[i - 2], &items[i]) < 0)
            i += 2;
        if (i >= count)
            return NULL;
        if (sorted)
            return &items[i];
        qsort(items, count / 2, 2 * sizeof *items, compare_keys);
    }
}

static const struct node *own_value(const struct node *map, const char *key)
{
    const struct node *found = bsearch(&(struct node){.text = key}, map->items, map->count / 2,
                                       2 * sizeof *found, compare_keys);
    return found ? found + 1 : NULL;
}

const struct node *node_get(const struct node *map, const char *key)
{
    if (!map || map->kind != NODE_MAP || !map->count)
        return NULL;
    const struct node *value = own_value(map, key), *merged = value ? NULL : own_value(map, "<<");
    if (!merged)
        return value;
    for (size_t i = 0; merged->kind == NODE_LIST && i < merged->count && !value; i++)
        value = node_get(&merged->items[i], key);
    return value ? value : node_get(merged, key);
}

struct node node_with(struct tree *tree, const struct node *map, const struct node *pairs,
                      size_t count)
{
    struct node copy = *map, *items = tree_nodes(tree, map->count + count);
    copy.items = items;
    copy.count = 0;
    for (size_t old = 0, given = 0; items && (old < map->count || given < count); copy.count += 2) {
        int order = old == map->count ? 1
                    : given == count  ? -1
                                      : compare_keys(&map->items[old], &pairs[given]);
        memcpy(&items[copy.count], order < 0 ? &map->items[old] : &pairs[given], 2 * sizeof *items);
        old += order <= 0 ? 2 : 0;
        given += order >= 0 ? 2 : 0;
    }
    return copy;
}

bool node_is(const struct node *node, const char *text)
{
    return node_is_scalar(node) && strcmp(node->text, text) == 0;
}

bool node_is_null(const struct node *node)
{
    return !node || (node->kind == NODE_PLAIN &&
                     (strcasecmp(node->text, "null") == 0 || node_is(node, "~")));
}

bool node_integer(const struct node *node, int64_t *value)
{
    if (!node || node->kind != NODE_PLAIN)
        return false;
    char *end;
    errno = 0;
    *value = strtoll(node->text, &end, 0); /* YAML 1.1 has C's octal and hexadecimal */
    return !errno && end != node->text && !*end;
}

struct node node_plain(const char *text)
{
    return (struct node){.text = text, .count = (uint32_t)strlen(text)};
}

struct node node_number(struct tree *tree, int64_t value)
{
    char *digits = (char *)tree_nodes(tree, 1);
    if (digits)
        snprintf(digits, sizeof(struct node), "%" PRId64, value);
    return node_plain(digits ? digits : "");
}

struct node node_numbers(struct tree *tree, const int *values, size_t count)
{
    struct node *items = tree_nodes(tree, count);
    for (size_t i = 0; items && i < count; i++)
        items[i] = node_number(tree, values[i]);
    return (struct node){.items = items, .count = items ? (uint32_t)count : 0, .kind = NODE_LIST};
}
