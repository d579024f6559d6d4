/* Edits a loaded library's table of exports, which both linking and dlsym read. */
#include <string.h>
#include <sys/mman.h>

#include "shims/loader/audit/audit.h"
#include "shims/loader/audit/jump.h"
#include "shims/world/presence.h"

/* `driver` is 0 for a library that does not come with NVIDIA's driver, whose release decides its
 * exports. */
static bool is_hidden(const char *name, int driver)
{
    if (presence_ask(audit_world, WORLD_SYMBOLS, name))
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

void hide_symbols(const struct object *object, const struct fake *fake)
{
    const struct world_faults *faults = world_faults(audit_world);
    const struct library *library = fake ? library_of(fake->api) : NULL;
    bool of_driver =
        library && library->presence == PRESENCE_DRIVER && library->vendor == WORLD_NVIDIA;
    int driver = of_driver ? world_driver(&audit_world->machine, faults) : 0;

    if (driver || faults->missing[WORLD_SYMBOLS].count)
        edit_exports(object, hide, driver);
}

static void wrap(const struct object *object, const char *name, Elf64_Sym *symbol, int driver)
{
    bool is_module = ELF64_ST_TYPE(symbol->st_info) == STT_FUNC &&
                     strncmp(name, "PyInit_", strlen("PyInit_")) == 0;
    struct wrapped {
        unsigned char code[JUMP_SIZE], thunk[JUMP_THUNK_SIZE];
        struct jump_slot slot;
    } *wrapped = is_module ? bare_allocate(sizeof *wrapped) : NULL;

    (void)driver;
    if (!wrapped)
        return;
    wrapped->slot = (struct jump_slot){.target = jump_to_resolver,
                                       .original = (void *)(object->base + symbol->st_value)};
    jump_encode(wrapped->code, wrapped->thunk, &wrapped->slot);
    __builtin___clear_cache((char *)wrapped, (char *)&wrapped->slot);
    if (bare_protect((uintptr_t)wrapped, sizeof *wrapped, PROT_READ | PROT_EXEC))
        symbol->st_value = (uintptr_t)wrapped->code - object->base;
}

void wrap_exports(const struct object *object)
{
    edit_exports(object, wrap, 0);
}
