/* Streams a tree through libyaml's emitter, which is also PyYAML's: collections of scalars go in
 * brackets, and the others in block style. */
#include "base/ascii.h"
#include "base/file.h"
#include "base/why.h"
#include "logic/tree.h"

#include <yaml.h>

static int write_bytes(void *file, unsigned char *bytes, size_t size)
{
    return replacement_write(file, bytes, size);
}

static bool emit_scalar(yaml_emitter_t *emitter, const struct node *node)
{
    yaml_event_t event;
    const bool plain = node->kind == NODE_PLAIN;
    return yaml_scalar_event_initialize(
               &event, NULL, (yaml_char_t *)node->tag, (yaml_char_t *)node->text, (int)node->count,
               !node->tag && plain, !node->tag,
               plain ? YAML_PLAIN_SCALAR_STYLE : YAML_SINGLE_QUOTED_SCALAR_STYLE) &&
           yaml_emitter_emit(emitter, &event);
}

/* There the emitter would quote a time like 12:30, and so make it a string. */
static bool fits_in_brackets(const struct node *node)
{
    return node->kind == NODE_QUOTED ||
           (node->kind == NODE_PLAIN &&
            !(strchr(DIGITS "+-", *node->text) && strchr(node->text, ':')));
}

static bool emit(yaml_emitter_t *emitter, const struct node *node)
{
    if (node_is_scalar(node))
        return emit_scalar(emitter, node);
    bool flow = true;
    for (size_t i = 0; flow && i < node->count; i++)
        flow = fits_in_brackets(&node->items[i]);

    yaml_event_t event;
    yaml_char_t *tag = (yaml_char_t *)node->tag;
    const bool map = node->kind == NODE_MAP;
    bool going = map ? yaml_mapping_start_event_initialize(&event, NULL, tag, !tag,
                                                           flow ? YAML_FLOW_MAPPING_STYLE
                                                                : YAML_BLOCK_MAPPING_STYLE)
                     : yaml_sequence_start_event_initialize(&event, NULL, tag, !tag,
                                                            flow ? YAML_FLOW_SEQUENCE_STYLE
                                                                 : YAML_BLOCK_SEQUENCE_STYLE);
    going = going && yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; going && i < node->count; i++)
        going = emit(emitter, &node->items[i]);
    return going &&
           (map ? yaml_mapping_end_event_initialize : yaml_sequence_end_event_initialize)(&event) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit_document(yaml_emitter_t *emitter, const struct node *root)
{
    yaml_event_t event;
    return yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
           yaml_emitter_emit(emitter, &event) &&
           yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true) &&
           yaml_emitter_emit(emitter, &event) && emit(emitter, root) &&
           yaml_document_end_event_initialize(&event, true) && yaml_emitter_emit(emitter, &event) &&
           yaml_stream_end_event_initialize(&event) && yaml_emitter_emit(emitter, &event);
}

devcap_status tree_write(const struct node *root, const char *path)
{
    yaml_emitter_t emitter;
    struct replacement file;
    if (!yaml_emitter_initialize(&emitter))
        return fail_memory();
    yaml_emitter_set_output(&emitter, write_bytes, &file);
    devcap_status status = replacement_begin(&file, path);
    if (status == DEVCAP_OK) {
        if (emit_document(&emitter, root) || file.error) {
            status = replacement_commit(&file, true);
        } else {
            replacement_abandon(&file);
            status = emitter.problem ? fail(DEVCAP_INVALID, "%s: %s", path, emitter.problem)
                                     : fail_memory();
        }
    }
    yaml_emitter_delete(&emitter);
    return status;
}
