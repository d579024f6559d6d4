/* What both vendors' images share: their wrapper, and the symbols in ELF and PTX. */
#include "shims/model/image.h"

#include <ctype.h>
#include <string.h>

#include "shims/world/elf.h"

const void *image_unwrap(const void *bytes)
{
    const void *inner;

    /* A magic number, a version, and the image's address. strncmp stops at the end of short text.
     */
    if (strncmp(bytes, "\xb1\x43\x62\x46", 4) != 0 && strncmp(bytes, "FPIH", 4) != 0)
        return bytes;
    memcpy(&inner, (const char *)bytes + 8, sizeof inner);
    return inner;
}

size_t image_size(const void *bytes)
{
    if (strncmp(bytes, ELFMAG, SELFMAG) == 0)
        return elf_extent(bytes);
    return image_cuda_size(bytes) ?: image_amd_size(bytes) ?: strlen(bytes);
}

int image_choose(const void *bytes, size_t size, const struct world_device *device, int driver,
                 struct image *chosen)
{
    return device->vendor == WORLD_AMD ? image_amd_choose(bytes, size, device, chosen)
                                       : image_cuda_choose(bytes, size, device, driver, chosen);
}

/* .nv.info holds records of a format, an attribute and a length. `ptxas -v` shows that attribute
 * 0x2f pairs a symbol with its register count. */
static int cubin_registers(const struct elf *elf, size_t symbol)
{
    struct {
        uint8_t format, attribute;
        uint16_t length;
        uint32_t symbol, value;
    } record;
    Elf64_Shdr section;

    if (!elf_section_named(elf, ".nv.info", "", &section))
        return 0;
    const char *bytes = elf_range(elf, section.sh_offset, section.sh_size);
    for (size_t at = 0; bytes && at + sizeof record <= section.sh_size;) {
        memcpy(&record, bytes + at, sizeof record);
        if (record.attribute == 0x2f && record.symbol == symbol)
            return (int)record.value;
        at += 4 + (record.format == 4 ? record.length : 0);
    }
    return 0;
}

static size_t cubin_shared(const struct elf *elf, const char *name, int version)
{
    /* From 9.0 on, the section includes what the system reserves. */
    size_t reserved = version >= 90 ? 1024 : 0;
    Elf64_Shdr section;

    if (!elf_section_named(elf, ".nv.shared.", name, &section) || section.sh_size < reserved)
        return 0;
    return section.sh_size - reserved;
}

static bool find_in_elf(const struct image *image, const char *name, bool is_kernel,
                        struct image_symbol *found)
{
    struct elf elf;
    struct elf_symbols symbols;
    Elf64_Sym symbol;
    Elf64_Shdr section;

    if (!elf_open(&elf, image->bytes, image->size) ||
        !(elf_symbols(&elf, SHT_SYMTAB, &symbols) || elf_symbols(&elf, SHT_DYNSYM, &symbols)))
        return false;
    for (size_t i = 0; i < symbols.count; i++) {
        if (strcmp(elf_symbol(&symbols, i, &symbol), name) != 0 ||
            (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC) != is_kernel ||
            !elf_section(&elf, symbol.st_shndx, &section))
            continue;
        found->size = is_kernel ? cubin_shared(&elf, name, image->binary_version) : symbol.st_size;
        if (is_kernel)
            found->registers = cubin_registers(&elf, i);
        else if (section.sh_type == SHT_PROGBITS)
            found->initial = elf_range(
                &elf, section.sh_offset + (symbol.st_value - section.sh_addr), symbol.st_size);
        return true;
    }
    return false;
}

static size_t read_number(const char *at, const char *end)
{
    size_t number = 0;

    while (at < end && isdigit((unsigned char)*at))
        number = 10 * number + (*at++ - '0');
    return number;
}

/* Reads ".entry NAME(" or ".b8 NAME[20]" around the name at [at, after). */
static bool declares(const struct image *image, const char *at, const char *after, bool is_kernel,
                     struct image_symbol *found)
{
    const char *end = image->bytes + image->size, *word_end = at;

    while (word_end > image->bytes && isspace((unsigned char)word_end[-1]))
        word_end--;
    if (word_end == at || after == end || !*after || !strchr("([;= \t\r\n", *after))
        return false;
    const char *line = word_end, *word;
    while (line > image->bytes && line[-1] != '\n')
        line--;
    if (!(word = memrchr(line, '.', word_end - line)))
        return false;
    if (is_kernel)
        return word_end - word == sizeof ".entry" - 1 && !memcmp(word, ".entry", word_end - word);
    found->size = word + 2 < word_end ? read_number(word + 2, word_end) / 8 : 0;
    found->size *= *after == '[' ? read_number(after + 1, end) : 1;
    return found->size && (memmem(line, word - line, ".global ", strlen(".global ")) ||
                           memmem(line, word - line, ".const ", strlen(".const ")));
}

bool image_find(const struct image *image, const char *name, bool is_kernel,
                struct image_symbol *symbol)
{
    const char *end = image->bytes + image->size;
    size_t length = strlen(name);

    *symbol = (struct image_symbol){0};
    if (image->form != IMAGE_PTX)
        return image->form == IMAGE_ELF ? find_in_elf(image, name, is_kernel, symbol) : is_kernel;
    for (const char *at = image->bytes; length && (at = memmem(at, end - at, name, length)); at++)
        if (declares(image, at, at + length, is_kernel, symbol))
            return true;
    return false;
}
