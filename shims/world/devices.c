/* The tables of properties and of the attributes that read them. */
#include "shims/world/api.h"

enum { LONGEST_NAME = 88 };

static const struct attribute {
    int32_t number;
    uint16_t since, until, property;
    uint8_t api;
} attributes[] = {
#define ATTRIBUTE(api, number, name, since, until, property, element)                              \
    {number, since, until, PROP_##property + (element), API_##api},
#include "shims/world/tables/attributes.def"
#undef ATTRIBUTE
};

static const char attribute_names[][LONGEST_NAME] = {
#define ATTRIBUTE(api, number, name, ...) #name,
#include "shims/world/tables/attributes.def"
#undef ATTRIBUTE
};

enum { ATTRIBUTE_COUNT = sizeof attributes / sizeof *attributes };

bool api_attribute_at(enum api api, unsigned index, struct api_attribute *attribute)
{
    for (unsigned i = 0; i < ATTRIBUTE_COUNT; i++) {
        const struct attribute *row = &attributes[i];

        if (row->api == api && !row->until && index-- == 0) {
            *attribute = (struct api_attribute){row->number, attribute_names[i], row->property};
            return true;
        }
    }
    return false;
}

int api_attribute_property(enum api api, int release, int number)
{
    unsigned low = 0;

    /* The rows are sorted by API, then by number. */
    for (unsigned high = ATTRIBUTE_COUNT; low < high;) {
        const struct attribute *middle = &attributes[(low + high) / 2];

        if (middle->api < api || (middle->api == api && middle->number < number))
            low = middle - attributes + 1;
        else
            high = middle - attributes;
    }
    for (const struct attribute *row = &attributes[low];
         row < attributes + ATTRIBUTE_COUNT && row->api == api && row->number == number; row++)
        if (release ? api_within(release, row->since, row->until) : !row->until)
            return row->property;
    return -1;
}

bool api_property_at(unsigned index, struct api_property *property)
{
    static const struct {
        char name[LONGEST_NAME];
        uint16_t slot, count;
    } rows[] = {
#define PROPERTY(name, length) {#name, PROP_##name, length},
#include "shims/world/tables/properties.def"
    };

    if (index >= sizeof rows / sizeof *rows)
        return false;
    *property = (struct api_property){rows[index].name, rows[index].slot, rows[index].count};
    return true;
}
