/* Converts between a device record and each vendor's properties struct. */
#include <string.h>

#include "shims/world/layouts.h"

struct member {
    uint16_t slot, offset;
    uint8_t width, count;
};

/* Every struct starts with the name. An offset of 0 means that it lacks that member. */
static const struct layout {
    uint16_t size, uuid, gfx;
    struct member members[128];
} layouts[API_LAYOUT_COUNT] = {
#define MEMBER(name, offset, width, length) {PROP_##name, offset, width, length},
#define LAYOUT(name, size, uuid, gfx, ...) [API_LAYOUT_##name] = {size, uuid, gfx, {__VA_ARGS__}},
#include "shims/world/tables/layouts.def"
};

size_t api_layout_size(enum api_layout layout)
{
    return layouts[layout].size;
}

void api_layout_write(enum api_layout layout, const struct world_device *device, void *out)
{
    const struct layout *shape = &layouts[layout];
    char *bytes = memset(out, 0, shape->size);

    memcpy(bytes, device->name, strnlen(device->name, sizeof device->name - 1));
    if (shape->uuid)
        memcpy(bytes + shape->uuid, device->uuid, sizeof device->uuid);
    if (shape->gfx)
        memcpy(bytes + shape->gfx, device->gfx, strnlen(device->gfx, sizeof device->gfx));
    /* Both targets are little-endian, so an int is the slot's first bytes. */
    for (const struct member *member = shape->members; member->count; member++)
        for (int i = 0; i < member->count; i++)
            memcpy(bytes + member->offset + i * member->width, &device->property[member->slot + i],
                   member->width);
}

void api_layout_read(enum api_layout layout, const void *in, struct world_device *device)
{
    const struct layout *shape = &layouts[layout];
    const char *bytes = in;

    *stpncpy(device->name, bytes, sizeof device->name - 1) = '\0';
    if (shape->uuid)
        memcpy(device->uuid, bytes + shape->uuid, sizeof device->uuid);
    if (shape->gfx)
        *stpncpy(device->gfx, bytes + shape->gfx, sizeof device->gfx - 1) = '\0';
    for (const struct member *member = shape->members; member->count; member++) {
        for (int i = 0; i < member->count; i++) {
            int64_t value = 0;

            memcpy(&value, bytes + member->offset + i * member->width, member->width);
            device->property[member->slot + i] = member->width == 4 ? (int32_t)value : value;
        }
    }
}
