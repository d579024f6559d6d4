/* Redirects a statically linked CUDA runtime, in memory, by writing a jump at each public entry.
 * The first call through a jump has the preload open the fake. */
#include <string.h>
#include <sys/mman.h>

#include "shims/loader/audit/audit.h"
#include "shims/loader/audit/jump.h"
#include "shims/loader/preload/resolve.h"

enum { MOST_FUNCTIONS = 1024 };

struct redirected {
    /* The runtime's own cudaRuntimeGetVersion, and the code that the jump replaced. */
    unsigned char *version_entry, original[JUMP_SIZE];
    int jump_size;
    atomic_int version; /* 0 until asked for, and -1 meanwhile */
    struct jump_slot slots[MOST_FUNCTIONS];
};

bool write_code(unsigned char *at, const void *code, size_t size)
{
    if (!bare_protect((uintptr_t)at, size, PROT_READ | PROT_WRITE | PROT_EXEC))
        return false;
    memcpy(at, code, size);
    __builtin___clear_cache((char *)at, (char *)at + size);
    return bare_protect((uintptr_t)at, size, PROT_READ | PROT_EXEC);
}

/* Programs compare this with the version that they were built for. It needs no driver. */
static int own_version(struct redirected *object)
{
    unsigned char jump[JUMP_SIZE];
    int version = 0;

    if (!object->version_entry || !atomic_compare_exchange_strong(&object->version, &version, -1))
        return version;
    memcpy(jump, object->version_entry, object->jump_size);
    write_code(object->version_entry, object->original, object->jump_size);
    if (memcmp(object->version_entry, object->original, object->jump_size) == 0)
        ((int (*)(int *))object->version_entry)(&version);
    write_code(object->version_entry, jump, object->jump_size);
    object->version = version ?: -1;
    return version;
}

void *find_in_preload(const char *name)
{
    void *found = NULL;
    struct elf file;
    struct elf_symbols symbols;
    Elf64_Sym symbol;

    if (!audit_preload.name || !bare_open_elf(&file, audit_preload.name))
        return found;
    size_t count = elf_symbols(&file, SHT_DYNSYM, &symbols) ? symbols.count : 0;
    for (size_t i = 0; i < count; i++)
        if (strcmp(elf_symbol(&symbols, i, &symbol), name) == 0)
            found = (void *)(audit_preload.base + symbol.st_value);
    bare_close_elf(&file);
    return found;
}

void *jump_resolve(struct jump_slot *slot)
{
    if (slot->original) {
        wrap_function *wrap = (wrap_function *)find_in_preload("gpufault_wrap_module");
        return wrap ? wrap(slot->original) : slot->original;
    }
    resolve_function *resolve = (resolve_function *)find_in_preload("gpufault_resolve");
    bool asks_version = slot->function == FUNCTION_cudaRuntimeGetVersion;
    void *target = resolve ? resolve(api_function(slot->function).name, slot->major,
                                     asks_version ? own_version(slot->object) : 0)
                           : NULL;

    if (!target) {
        world_note(audit_world, WORLD_NOTE_ERROR,
                   "a statically linked CUDA runtime needs the fake libcudart, which did not load "
                   "or lacks a function; link the program with '-cudart shared'");
        BARE(exit_group, 125);
    }
    return slot->target = target;
}

bool has_room_for_jump(const struct elf_symbols *symbols, const Elf64_Sym *function, size_t size)
{
    Elf64_Sym other;

    for (size_t i = 0; function->st_size < size && i < symbols->count; i++) {
        elf_symbol(symbols, i, &other);
        if (other.st_value > function->st_value && other.st_value < function->st_value + size)
            return false;
    }
    return true;
}

static bool protect_code(const struct object *object, int protection)
{
    Elf64_Phdr segment;

    for (unsigned i = 0; elf_segment(&object->file, i, &segment); i++)
        if (segment.p_type == PT_LOAD && segment.p_flags & PF_X &&
            !bare_protect(object->base + segment.p_vaddr, segment.p_memsz, protection))
            return false;
    return true;
}

static bool write_jumps(const struct object *object, int major, struct redirected *state,
                        unsigned char *thunks)
{
    struct elf_symbols symbols;
    Elf64_Sym symbol;
    bool found = elf_symbols(&object->file, SHT_SYMTAB, &symbols);

    for (size_t i = 0, used = 0; found && i < symbols.count && used < MOST_FUNCTIONS; i++) {
        int id = identify_runtime_function(elf_symbol(&symbols, i, &symbol), &symbol);
        unsigned char code[JUMP_SIZE], *entry = (unsigned char *)(object->base + symbol.st_value);

        if (id < 0)
            continue;
        state->slots[used] = (struct jump_slot){jump_to_resolver, id, major, state, NULL};
        int size = jump_encode(code, thunks + used * JUMP_THUNK_SIZE, &state->slots[used]);
        used++;
        /* On aarch64 one unused function is too short. If it reached the driver, we would see. */
        if (!has_room_for_jump(&symbols, &symbol, size))
            continue;
        if (id == FUNCTION_cudaRuntimeGetVersion) {
            state->version_entry = entry;
            state->jump_size = size;
            memcpy(state->original, entry, size);
        }
        memcpy(entry, code, size);
        __builtin___clear_cache((char *)entry, (char *)entry + size);
    }
    return found;
}

void redirect_static_runtime(const struct object *object, int major)
{
    enum { THUNKS_SIZE = MOST_FUNCTIONS * JUMP_THUNK_SIZE };
    char text[2 * WORLD_TEXT];

    struct redirected *state = bare_allocate(sizeof *state);
    unsigned char *thunks = bare_allocate(THUNKS_SIZE);
    bool done = state && thunks && protect_code(object, PROT_READ | PROT_WRITE) &&
                write_jumps(object, major, state, thunks);

    __builtin___clear_cache((char *)thunks, (char *)thunks + (done ? THUNKS_SIZE : 0));
    if (!protect_code(object, PROT_READ | PROT_EXEC) || !done ||
        !bare_protect((uintptr_t)thunks, THUNKS_SIZE, PROT_READ | PROT_EXEC))
        world_note(audit_world, WORLD_NOTE_ERROR,
                   bare_join(text, sizeof text, "the static CUDA runtime in ", object->name,
                             " could not be redirected; link it with '-cudart shared'", NULL));
}
