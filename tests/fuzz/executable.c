/* The files that the audit module and doctor look into. */
#include "shims/world/identify.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct elf elf;

    if (!elf_open(&elf, bytes, size))
        return 0;
    identify_file(&elf);
    identify_may_hold_runtime(&elf);
    identify_static_runtime(&elf);
    elf_dynamic_text(&elf, DT_NEEDED, 1);
    elf_dynamic_text(&elf, DT_VERDEF, 2);
    return 0;
}
