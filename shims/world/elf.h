/* Reads 64-bit little-endian ELF files from memory. Any bytes are safe, at any alignment. */
#pragma once

#include <elf.h>
#include <stdbool.h>
#include <stddef.h>

struct elf {
    const char *bytes;
    size_t size;
    Elf64_Ehdr header;
};

struct elf_symbols {
    const char *table, *names;
    size_t count, names_size;
};

bool elf_open(struct elf *elf, const void *bytes, size_t size);

/* NULL unless the whole range lies in the file. */
const char *elf_range(const struct elf *elf, uint64_t offset, uint64_t size);

/* The text at an offset, or "" unless it ends within the file. */
const char *elf_text(const struct elf *elf, uint64_t offset);

bool elf_section(const struct elf *elf, unsigned index, Elf64_Shdr *section);
bool elf_segment(const struct elf *elf, unsigned index, Elf64_Phdr *segment);

/* Finds the section whose name is `prefix` followed by `rest`. */
bool elf_section_named(const struct elf *elf, const char *prefix, const char *rest,
                       Elf64_Shdr *section);

/* Opens the table of type SHT_SYMTAB or SHT_DYNSYM. */
bool elf_symbols(const struct elf *elf, unsigned type, struct elf_symbols *symbols);

/* Copies a symbol, whose index is below the count, and returns its name. */
const char *elf_symbol(const struct elf_symbols *symbols, size_t index, Elf64_Sym *symbol);

/* The value of the index-th dynamic entry with this tag. */
bool elf_dynamic_value(const struct elf *elf, int64_t tag, unsigned index, uint64_t *value);

/* The index-th text of a dynamic tag such as DT_SONAME or DT_NEEDED, or NULL. DT_VERDEF gives the
 * names of the symbol versions, of which the first is the soname that the file was linked with. */
const char *elf_dynamic_text(const struct elf *elf, int64_t tag, unsigned index);

/* How far the headers say that a file reaches, for images that come without a size. */
size_t elf_extent(const void *bytes);
