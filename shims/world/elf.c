/* Reads ELF files. The audit module links this too, so it calls only the simplest of <string.h>. */
#include "shims/world/elf.h"

#include <string.h>

const char *elf_range(const struct elf *elf, uint64_t offset, uint64_t size)
{
    return offset <= elf->size && size <= elf->size - offset ? elf->bytes + offset : NULL;
}

static bool read_at(const struct elf *elf, uint64_t offset, void *out, size_t size)
{
    const char *bytes = elf_range(elf, offset, size);

    if (bytes)
        memcpy(out, bytes, size);
    return bytes;
}

bool elf_open(struct elf *elf, const void *bytes, size_t size)
{
    elf->bytes = bytes;
    elf->size = size;
    return read_at(elf, 0, &elf->header, sizeof elf->header) &&
           memcmp(elf->header.e_ident, ELFMAG, SELFMAG) == 0 &&
           elf->header.e_ident[EI_CLASS] == ELFCLASS64;
}

const char *elf_text(const struct elf *elf, uint64_t offset)
{
    if (offset >= elf->size ||
        strnlen(elf->bytes + offset, elf->size - offset) == elf->size - offset)
        return "";
    return elf->bytes + offset;
}

bool elf_section(const struct elf *elf, unsigned index, Elf64_Shdr *section)
{
    return index < elf->header.e_shnum &&
           read_at(elf, elf->header.e_shoff + index * sizeof *section, section, sizeof *section);
}

bool elf_segment(const struct elf *elf, unsigned index, Elf64_Phdr *segment)
{
    return index < elf->header.e_phnum &&
           read_at(elf, elf->header.e_phoff + index * sizeof *segment, segment, sizeof *segment);
}

bool elf_section_named(const struct elf *elf, const char *prefix, const char *rest,
                       Elf64_Shdr *section)
{
    size_t length = strlen(prefix);
    Elf64_Shdr names;

    if (!elf_section(elf, elf->header.e_shstrndx, &names))
        return false;
    for (unsigned i = 0; elf_section(elf, i, section); i++) {
        const char *name = elf_text(elf, names.sh_offset + section->sh_name);

        if (strncmp(name, prefix, length) == 0 && strcmp(name + length, rest) == 0)
            return true;
    }
    return false;
}

bool elf_symbols(const struct elf *elf, unsigned type, struct elf_symbols *symbols)
{
    Elf64_Shdr table, names;

    for (unsigned i = 0; elf_section(elf, i, &table); i++) {
        if (table.sh_type != type || !elf_section(elf, table.sh_link, &names))
            continue;
        symbols->table = elf_range(elf, table.sh_offset, table.sh_size);
        symbols->count = table.sh_size / sizeof(Elf64_Sym);
        symbols->names = elf_range(elf, names.sh_offset, names.sh_size);
        symbols->names_size = names.sh_size;
        return symbols->table && symbols->names && names.sh_size &&
               !symbols->names[names.sh_size - 1];
    }
    return false;
}

const char *elf_symbol(const struct elf_symbols *symbols, size_t index, Elf64_Sym *symbol)
{
    __builtin_memcpy(symbol, symbols->table + index * sizeof *symbol, sizeof *symbol);
    return symbol->st_name < symbols->names_size ? symbols->names + symbol->st_name : "";
}

bool elf_dynamic_value(const struct elf *elf, int64_t tag, unsigned index, uint64_t *value)
{
    Elf64_Phdr segment;
    Elf64_Dyn entry;

    for (unsigned i = 0; elf_segment(elf, i, &segment); i++) {
        if (segment.p_type != PT_DYNAMIC)
            continue;
        for (uint64_t at = segment.p_offset; read_at(elf, at, &entry, sizeof entry) && entry.d_tag;
             at += sizeof entry) {
            *value = entry.d_un.d_val;
            if (entry.d_tag == tag && index-- == 0)
                return true;
        }
        break;
    }
    return false;
}

/* The file offset of the table whose address a dynamic tag holds. */
static bool dynamic_table(const struct elf *elf, int64_t tag, uint64_t *offset)
{
    Elf64_Phdr segment;
    uint64_t address;

    if (!elf_dynamic_value(elf, tag, 0, &address))
        return false;
    for (unsigned i = 0; elf_segment(elf, i, &segment); i++) {
        *offset = segment.p_offset + (address - segment.p_vaddr);
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
            return true;
    }
    return false;
}

static bool version_name(const struct elf *elf, unsigned index, uint64_t *name)
{
    Elf64_Verdef version;
    Elf64_Verdaux first;
    uint64_t at;

    if (!dynamic_table(elf, DT_VERDEF, &at))
        return false;
    for (;; index--, at += version.vd_next) {
        if (!read_at(elf, at, &version, sizeof version) || (index && !version.vd_next))
            return false;
        if (!index)
            break;
    }
    if (!read_at(elf, at + version.vd_aux, &first, sizeof first))
        return false;
    *name = first.vda_name;
    return true;
}

const char *elf_dynamic_text(const struct elf *elf, int64_t tag, unsigned index)
{
    uint64_t name, names;
    bool found = tag == DT_VERDEF ? version_name(elf, index, &name)
                                  : elf_dynamic_value(elf, tag, index, &name);

    return found && dynamic_table(elf, DT_STRTAB, &names) ? elf_text(elf, names + name) : NULL;
}

static size_t furthest(size_t extent, uint64_t offset, uint64_t size)
{
    return offset + size > extent ? offset + size : extent;
}

size_t elf_extent(const void *bytes)
{
    struct elf elf;
    Elf64_Shdr section;

    if (!elf_open(&elf, bytes, SIZE_MAX / 2))
        return 0;
    size_t extent =
        furthest(sizeof elf.header, elf.header.e_shoff, elf.header.e_shnum * sizeof(Elf64_Shdr));
    extent = furthest(extent, elf.header.e_phoff, elf.header.e_phnum * sizeof(Elf64_Phdr));
    for (unsigned i = 0; elf_section(&elf, i, &section); i++)
        if (section.sh_type == SHT_PROGBITS || section.sh_type == SHT_SYMTAB ||
            section.sh_type == SHT_STRTAB || section.sh_type == SHT_NOTE)
            extent = furthest(extent, section.sh_offset, section.sh_size);
    return extent;
}
