/* Copies sanitizers' reports into the world. Their runtimes pass all that they print to an empty
 * function, whatever their options, and a jump written there works for a static runtime too. */
#include <string.h>
#include <sys/mman.h>

#include "shims/loader/audit/audit.h"
#include "shims/loader/audit/jump.h"
#include "shims/world/crashes.h"
#include "shims/world/stack.h"

#define HOOK "__sanitizer_on_print"

/* Each leak counts as a report, so that a new one cannot hide behind an old one. */
static bool starts_report(const char *text)
{
    if (strstr(text, "Direct leak of ") || strstr(text, "Indirect leak of ") ||
        strstr(text, " runtime error: "))
        return true;
    return (strstr(text, "ERROR: ") || strstr(text, "WARNING: ")) && strstr(text, "Sanitizer: ") &&
           !strstr(text, "LeakSanitizer: detected memory leaks");
}

/* It is the thread at fault that prints, except of a leak. */
static void start_with_python(struct world_crash *report, const char *text)
{
    __typeof__(&gpufault_python_frames) write_frames =
        strstr(text, " leak of ") ? NULL : find_in_preload("gpufault_python_frames");

    if (write_frames)
        write_frames(report->text, STACK_PYTHON_SIZE);
}

/* A runtime prints one report at a time. */
static void on_print(const char *text)
{
    static struct world_crash *report;
    int pid = (int)BARE(getpid, 0);

    if (starts_report(text)) {
        report = crashes_add(audit_world, pid, 0, bare_arguments[0] ?: "");
        if (!report)
            return;
        report->state = WORLD_CRASH_REPORTED;
        start_with_python(report, text);
    }
    if (!report || report->pid != pid)
        return;
    size_t used = strnlen(report->text, sizeof report->text - 1);
    bare_join(report->text + used, sizeof report->text - used, text, NULL);
}

static bool find_hook(const struct elf *file, unsigned table, struct elf_symbols *symbols,
                      Elf64_Sym *symbol)
{
    size_t count = elf_symbols(file, table, symbols) ? symbols->count : 0;

    for (size_t i = 0; i < count; i++)
        if (strcmp(elf_symbol(symbols, i, symbol), HOOK) == 0)
            return symbol->st_shndx != SHN_UNDEF;
    return false;
}

static bool replace_hook(const struct object *object, const struct elf_symbols *symbols,
                         const Elf64_Sym *hook)
{
    static struct jump_slot slot;
    unsigned char code[JUMP_SIZE], *thunk = bare_allocate(JUMP_THUNK_SIZE);

    /* A program's own definition is not weak, and stays. */
    if (!thunk || ELF64_ST_BIND(hook->st_info) == STB_GLOBAL)
        return false;
    slot.target = (void *)on_print;
    int size = jump_encode(code, thunk, &slot);
    __builtin___clear_cache((char *)thunk, (char *)thunk + JUMP_THUNK_SIZE);
    return has_room_for_jump(symbols, hook, size) &&
           bare_protect((uintptr_t)thunk, JUMP_THUNK_SIZE, PROT_READ | PROT_EXEC) &&
           write_code((unsigned char *)(object->base + hook->st_value), code, size);
}

/* What stripping leaves of a runtime. */
static bool names_sanitizer(const struct elf *file)
{
    static const char mark[] = "SanitizerTool";
    Elf64_Shdr section;
    const char *bytes = elf_section_named(file, ".rodata", "", &section)
                            ? elf_range(file, section.sh_offset, section.sh_size)
                            : NULL;

    for (size_t at = 0; bytes && at + sizeof mark <= section.sh_size; at++)
        if (bytes[at] == *mark && memcmp(bytes + at, mark, sizeof mark) == 0)
            return true;
    return false;
}

void listen_to_sanitizer(const struct object *object)
{
    struct elf_symbols symbols;
    Elf64_Sym hook;
    char text[2 * WORLD_TEXT];

    if (!identify_may_hold_sanitizer(&object->file))
        return;
    bool has_hook = find_hook(&object->file, SHT_DYNSYM, &symbols, &hook) ||
                    find_hook(&object->file, SHT_SYMTAB, &symbols, &hook);
    if (has_hook ? !replace_hook(object, &symbols, &hook) : names_sanitizer(&object->file))
        world_note(audit_world, WORLD_NOTE_WARNING,
                   bare_join(text, sizeof text, "a sanitizer's reports from ",
                             bare_arguments[0] ?: "",
                             " go unseen: its " HOOK " is stripped or cannot be replaced", NULL));
}

/* We turn ASan's own check of this off, since the preload comes first. */
void notice_late_sanitizer(const char *name)
{
    char text[3 * WORLD_TEXT];

    if (identify_asan(name) || strncmp(name, "liblsan.so", strlen("liblsan.so")) == 0)
        world_note(audit_world, WORLD_NOTE_WARNING,
                   bare_join(text, sizeof text, name,
                             " was loaded after libc, so it cannot check the heap; set LD_PRELOAD=",
                             name, " for the program, or in the scenario's 'env'", NULL));
}
