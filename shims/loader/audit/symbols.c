/* Edits a loaded library's table of exports, which both linking and dlsym read. */
#include <string.h>
#include <sys/mman.h>

#include "shims/loader/audit/audit.h"
#include "shims/loader/audit/jump.h"

/* `driver` is 0 for a library that does not come with the driver. */
static bool is_hidden(const char *name, int driver)
{
    const struct world_faults *faults = &audit_world->faults;

    for (unsigned i = 0; i < faults->missing_symbol_count && i < WORLD_MAX_MISSING; i++)
        if (strcmp(name, faults->missing_symbols[i]) == 0)
            return true;
    int id = driver ? api_function_id(name) : -1;
    return id >= 0 && !api_function_exported(id, driver);
}

static bool find_segment(const struct elf *file, uint64_t offset, Elf64_Phdr *segment)
{
    for (unsigned i = 0; elf_segment(file, i, segment); i++)
        if (segment->p_type == PT_LOAD && offset - segment->p_offset < segment->p_filesz)
            return true;
    return false;
}

typedef void editor(const struct object *object, const char *name, Elf64_Sym *symbol, int driver);

static void edit_exports(const struct object *object, editor *edit, int driver)
{
    struct elf_symbols symbols;
    Elf64_Phdr segment;
    Elf64_Sym symbol;

    if (!elf_symbols(&object->file, SHT_DYNSYM, &symbols))
        return;
    uint64_t offset = symbols.table - object->file.bytes;
    if (!find_segment(&object->file, offset, &segment))
        return;
    uintptr_t table = object->base + segment.p_vaddr + (offset - segment.p_offset);
    size_t size = symbols.count * sizeof symbol;
    int protection = PROT_READ | (segment.p_flags & PF_W ? PROT_WRITE : 0) |
                     (segment.p_flags & PF_X ? PROT_EXEC : 0);

    if (!bare_protect(table, size, PROT_READ | PROT_WRITE)) {
        world_note(audit_world, WORLD_NOTE_ERROR, "a library's exports could not be edited");
        return;
    }
    for (size_t i = 1; i < symbols.count; i++) {
        const char *name = elf_symbol(&symbols, i, &symbol);

        if (symbol.st_shndx != SHN_UNDEF)
            edit(object, name, (Elf64_Sym *)table + i, driver);
    }
    bare_protect(table, size, protection);
}

static void hide(const struct object *object, const char *name, Elf64_Sym *symbol, int driver)
{
    (void)object;
    if (is_hidden(name, driver)) {
        symbol->st_value = 0;
        symbol->st_shndx = SHN_UNDEF;
    }
}

void hide_symbols(const struct object *object, const struct library *library)
{
    bool of_driver = library && (library->api == API_CUDA || library->api == API_NVML);
    int driver = of_driver ? world_driver(&audit_world->machine, &audit_world->faults) : 0;

    if (driver || audit_world->faults.missing_symbol_count)
        edit_exports(object, hide, driver);
}

/* The preload's function that wraps an export, or NULL. */
static const char *wrapper_of(const char *name, int driver)
{
    if (strncmp(name, "PyInit_", strlen("PyInit_")) == 0)
        return "gpufault_wrap_module";
    if (!driver || strncmp(name, "cupti", strlen("cupti")) != 0)
        return NULL;
    if (strcmp(name, "cuptiGetResultString") == 0 || strcmp(name, "cuptiGetErrorMessage") == 0)
        return "gpufault_wrap_cupti_text";
    return strcmp(name, "cuptiGetVersion") == 0 ? "gpufault_wrap_cupti_version"
                                                : "gpufault_wrap_cupti";
}

static void wrap(const struct object *object, const char *name, Elf64_Sym *symbol, int driver)
{
    const char *wrapper =
        ELF64_ST_TYPE(symbol->st_info) == STT_FUNC ? wrapper_of(name, driver) : NULL;
    struct wrapped {
        unsigned char code[JUMP_SIZE], thunk[JUMP_THUNK_SIZE];
        struct jump_slot slot;
    } *wrapped = wrapper ? bare_allocate(sizeof *wrapped) : NULL;

    if (!wrapped)
        return;
    wrapped->slot = (struct jump_slot){.target = jump_to_resolver,
                                       .wrapper = wrapper,
                                       .original = (void *)(object->base + symbol->st_value)};
    jump_encode(wrapped->code, wrapped->thunk, &wrapped->slot);
    __builtin___clear_cache((char *)wrapped, (char *)&wrapped->slot);
    if (bare_protect((uintptr_t)wrapped, sizeof *wrapped, PROT_READ | PROT_EXEC))
        symbol->st_value = (uintptr_t)wrapped->code - object->base;
}

void wrap_exports(const struct object *object)
{
    edit_exports(object, wrap, world_driver(&audit_world->machine, &audit_world->faults));
}
