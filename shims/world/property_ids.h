/* The slots of a device record. */
#pragma once

enum {
#define PROPERTY(name, length) PROP_##name, PROP_END_##name = PROP_##name + (length)-1,
#include "shims/world/tables/properties.def"
#undef PROPERTY
    PROP_COUNT
};
