/* Builds a tree from libyaml's events. Its own document loader takes several times the memory, and
 * limits neither nesting nor aliases. */
#include "base/array.h"
#include "logic/tree.h"

#include <search.h>
#include <string.h>
#include <yaml.h>

struct anchor {
    const char *name; /* first, to serve as the search key */
    struct node node;
    size_t weight;
};

/* A collection that has begun and not ended. */
struct frame {
    struct node node;
    const char *anchor;
    size_t first; /* of its items among `pending` */
    size_t weight_before;
};

struct reader {
    struct tree *tree;
    struct frame frames[TREE_MAX_DEPTH];
    size_t depth;
    struct node *pending;
    size_t count, capacity;
    void *anchors;               /* a tsearch() tree */
    size_t weight, alias_weight; /* as if aliases were written out */
};

static bool out_of_memory(struct reader *reader)
{
    reader->tree->status = fail_memory();
    return false;
}

/* Passes NULL on. */
static bool keep(struct reader *reader, const yaml_char_t *text, const char **copy)
{
    const char *string = (const char *)text;
    *copy = text ? arena_text(&reader->tree->arena, string, strlen(string)) : NULL;
    return *copy || !text || out_of_memory(reader);
}

static int compare_anchors(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static bool push(struct reader *reader, const struct node *node, const char *name, size_t weight)
{
    if (name) {
        struct anchor *anchor = arena_alloc(&reader->tree->arena, sizeof *anchor), **slot = NULL;
        if (anchor) {
            *anchor = (struct anchor){name, *node, weight};
            slot = tsearch(anchor, &reader->anchors, compare_anchors);
        }
        if (!slot)
            return out_of_memory(reader);
        *slot = anchor;
    }
    struct node *pending =
        array_grow(reader->pending, reader->count, &reader->capacity, sizeof *pending);
    if (!pending)
        return out_of_memory(reader);
    reader->pending = pending;
    pending[reader->count++] = *node;
    return true;
}

static bool read_scalar(struct reader *reader, const yaml_event_t *event, struct node *node)
{
    const char *anchor, *text = (const char *)event->data.scalar.value;
    node->count = (uint32_t)event->data.scalar.length;
    node->kind = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE ? NODE_PLAIN : NODE_QUOTED;
    /* An absent value has no plain spelling inside brackets. */
    if (node->kind == NODE_PLAIN && !node->count && !event->data.scalar.tag)
        node->count = (uint32_t)strlen(text = "null");
    if (!(node->text = arena_text(&reader->tree->arena, text, node->count)))
        return out_of_memory(reader);
    reader->weight += 16 + node->count;
    return keep(reader, event->data.scalar.tag, &node->tag) &&
           keep(reader, event->data.scalar.anchor, &anchor) &&
           push(reader, node, anchor, 16 + node->count);
}

static bool too_deep(struct reader *reader, const struct node *place)
{
    return tree_fail(reader->tree, place, "nested deeper than the limit of %d", TREE_MAX_DEPTH);
}

static bool read_alias(struct reader *reader, const char *name, const struct node *place)
{
    struct anchor **found = tfind(&name, &reader->anchors, compare_anchors);
    if (!found)
        return tree_fail(reader->tree, place, "the alias *%s has no finished anchor", name);
    if (reader->depth + (*found)->node.height > TREE_MAX_DEPTH)
        return too_deep(reader, place);
    reader->weight += (*found)->weight;
    reader->alias_weight += (*found)->weight;
    if (reader->alias_weight > (size_t)TREE_MAX_ALIAS_MIB << 20)
        return tree_fail(reader->tree, place, "aliases expand past the limit of %d MiB",
                         TREE_MAX_ALIAS_MIB);
    return push(reader, &(*found)->node, NULL, 0);
}

static bool begin_collection(struct reader *reader, struct node *node, enum node_kind kind,
                             const yaml_char_t *anchor, const yaml_char_t *tag)
{
    if (reader->depth == TREE_MAX_DEPTH)
        return too_deep(reader, node);
    node->kind = kind;
    struct frame *frame = &reader->frames[reader->depth++];
    *frame = (struct frame){*node, NULL, reader->count, reader->weight};
    reader->weight += 16;
    return keep(reader, anchor, &frame->anchor) && keep(reader, tag, &frame->node.tag);
}

static bool end_collection(struct reader *reader)
{
    struct frame *frame = &reader->frames[--reader->depth];
    struct node *node = &frame->node;
    node->count = (uint32_t)(reader->count - frame->first);
    node->height = 1;
    struct node *items = tree_nodes(reader->tree, node->count);
    if (!items)
        return false;
    for (size_t i = 0; i < node->count; i++) {
        items[i] = reader->pending[frame->first + i];
        if (items[i].height >= node->height)
            node->height = items[i].height + 1;
        if (node->kind == NODE_MAP && i % 2 == 0 && !node_is_scalar(&items[i]))
            return tree_fail(reader->tree, &items[i], "a key must be a scalar");
    }
    const struct node *twice = node->kind == NODE_MAP ? node_sort_pairs(items, node->count) : NULL;
    if (twice)
        return tree_fail(reader->tree, twice, "the key %s is repeated", twice->text);
    node->items = items;
    reader->count = frame->first;
    return push(reader, node, frame->anchor, reader->weight - frame->weight_before);
}

/* False at the end too. */
static bool read_event(struct reader *reader, const yaml_event_t *event)
{
    struct node node = {.line = (uint32_t)event->start_mark.line,
                        .column = (uint32_t)event->start_mark.column};
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return read_scalar(reader, event, &node);
    case YAML_ALIAS_EVENT:
        return read_alias(reader, (const char *)event->data.alias.anchor, &node);
    case YAML_SEQUENCE_START_EVENT:
        return begin_collection(reader, &node, NODE_LIST, event->data.sequence_start.anchor,
                                event->data.sequence_start.tag);
    case YAML_MAPPING_START_EVENT:
        return begin_collection(reader, &node, NODE_MAP, event->data.mapping_start.anchor,
                                event->data.mapping_start.tag);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return end_collection(reader);
    case YAML_DOCUMENT_END_EVENT:
        if (node_is_null(&reader->pending[reader->count - 1]))
            reader->count--; /* an empty document */
        return reader->count <= 1 ||
               tree_fail(reader->tree, &reader->pending[1], "a second document");
    default:
        return event->type != YAML_STREAM_END_EVENT;
    }
}

static void report_syntax(struct reader *reader, const yaml_parser_t *parser, const char *bytes)
{
    struct node place = {.line = (uint32_t)parser->problem_mark.line,
                         .column = (uint32_t)parser->problem_mark.column};
    /* A wrong encoding comes with only an offset. */
    for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++) {
        place.line += bytes[i] == '\n';
        place.column = bytes[i] == '\n' ? 0 : place.column + 1;
    }
    if (parser->problem)
        tree_fail(reader->tree, &place, "%s", parser->problem);
    else
        out_of_memory(reader);
}

static void forget_anchor(void *anchor)
{
    (void)anchor; /* it is in the arena */
}

devcap_status tree_parse(struct tree *tree, const char *bytes, size_t size, size_t root_items)
{
    struct reader reader = {.tree = tree};
    yaml_parser_t parser;
    tree->root = node_plain("null");
    if (!yaml_parser_initialize(&parser))
        return tree->status = fail_memory();
    yaml_parser_set_input_string(&parser, (const unsigned char *)bytes, size);
    for (bool more = true; more;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            report_syntax(&reader, &parser, bytes);
            break;
        }
        more = read_event(&reader, &event);
        yaml_event_delete(&event);
        if (more && root_items && reader.count == root_items && reader.depth == 1 &&
            reader.frames[0].node.kind == NODE_LIST) {
            end_collection(&reader);
            break;
        }
    }
    if (tree->status == DEVCAP_OK && reader.pending && reader.count)
        tree->root = reader.pending[0];
    yaml_parser_delete(&parser);
    tdestroy(reader.anchors, forget_anchor);
    free(reader.pending);
    return tree->status;
}
