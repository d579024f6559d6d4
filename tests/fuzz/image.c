/* Fat binaries, cubins, PTX, offload bundles and code objects. */
#include "shims/model/image.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const struct world_device devices[] = {
        {.vendor = WORLD_NVIDIA, .property = {[PROP_major] = 9}},
        {.vendor = WORLD_AMD, .gfx = "gfx90a:sramecc+:xnack-"},
    };
    struct image image;
    struct image_symbol symbol;

    for (int i = 0; i < 2; i++) {
        if (image_choose(bytes, size, &devices[i], 13000, &image) != STATUS_SUCCESS)
            continue;
        if (image.bytes < (const char *)bytes ||
            image.bytes + image.size > (const char *)bytes + size)
            __builtin_trap();
        image_find(&image, "work", true, &symbol);
        if (image_find(&image, "table", false, &symbol) && symbol.initial &&
            (const char *)symbol.initial + symbol.size > image.bytes + image.size)
            __builtin_trap();
    }
    return 0;
}
