/* Symbolises addresses with libdw. */
#include "harness/judge/symbols.h"

#include <dlfcn.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>

/* Each holds a descriptor or two. */
enum { MAX_OPEN_MODULES = 64 };

struct symbols {
    GHashTable *modules; /* Dwfl by path */
    GHashTable *sources; /* the paths of frames, by their lines */
};

struct symbols *symbols_new(void)
{
    struct symbols *symbols = g_new(struct symbols, 1);

    symbols->modules =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)dwfl_end);
    symbols->sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    return symbols;
}

void symbols_free(struct symbols *symbols)
{
    g_hash_table_unref(symbols->modules);
    g_hash_table_unref(symbols->sources);
    g_free(symbols);
}

void symbols_note_source(struct symbols *symbols, const char *frame, const char *file,
                         const char *folder)
{
    g_hash_table_insert(symbols->sources, g_strdup(frame),
                        *file == '/' ? g_strdup(file) : g_build_filename(folder, file, NULL));
}

const char *symbols_source(const struct symbols *symbols, const char *frame)
{
    return g_hash_table_lookup(symbols->sources, frame);
}

static Dwfl_Module *find_module(struct symbols *symbols, const char *path, Dwarf_Addr address)
{
    /* Not the standard search, which may ask servers for debug information. */
    static const Dwfl_Callbacks local = {.find_debuginfo = dwfl_build_id_find_debuginfo};
    Dwfl *file = g_hash_table_lookup(symbols->modules, path);

    if (!file) {
        if (g_hash_table_size(symbols->modules) == MAX_OPEN_MODULES)
            g_hash_table_remove_all(symbols->modules);
        file = dwfl_begin(&local);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            dwfl_report_elf(file, path, path, -1, 0, true);
        dwfl_report_end(file, NULL, NULL);
        g_hash_table_insert(symbols->modules, g_strdup(path), file);
    }
    return dwfl_addrmodule(file, address);
}

const char *symbols_name(struct symbols *symbols, const char *path, guint64 address)
{
    Dwfl_Module *module = find_module(symbols, path, address);

    return (module ? dwfl_module_addrname(module, address) : NULL) ?: "";
}

/* Empties brackets in place: with its types, one frame of PyTorch can fill a screen. */
static char *drop_types(char *name)
{
    char *out = name;
    int depth = 0;

    if (strstr(name, "operator<") || strstr(name, "operator>") || strstr(name, "operator->"))
        return name;
    for (const char *in = name; *in; in++) {
        depth -= *in == '>' || *in == ')';
        if (depth <= 0)
            *out++ = *in;
        depth += *in == '<' || *in == '(';
    }
    *out = '\0';
    return name;
}

/* A machine that runs C++ has the library that can read its names. */
static char *readable_name(const char *name)
{
    void *library = g_str_has_prefix(name, "_Z") ? dlopen("libstdc++.so.6", RTLD_LAZY) : NULL;
    char *(*demangle)(const char *, char *, size_t *, int *) =
        library ? dlsym(library, "__cxa_demangle") : NULL;
    char *plain = demangle ? demangle(name, NULL, NULL, NULL) : NULL;

    return plain ? drop_types(plain) : strndup(name, strcspn(name, "@"));
}

static const char *base_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;

    dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
    return number;
}

struct frames {
    GPtrArray *lines;
    int first_own; /* the first line that is not from someone else's header, or -1 */
    struct symbols *symbols;
    const char *folder; /* in which the unit was compiled */
};

/* Templates and inline functions are compiled into the subject, and are not its code. */
static gboolean is_borrowed(const char *name, const char *file)
{
    static const char *const patterns[] = {
        "/usr/*include/*", "/opt/rocm*/include/*",   "*/cuda_runtime.h", "*/thrust/*",
        "*/cub/*",         "*-packages/*/include/*",
    };

    /* nvcc writes these into the subject's own file. */
    if (g_str_has_prefix(name, "__nv_init_managed_rt"))
        return TRUE;
    for (size_t i = 0; file && i < G_N_ELEMENTS(patterns); i++)
        if (g_pattern_match_simple(patterns[i], file))
            return TRUE;
    return !file && (strstr(name, "thrust::") || g_str_has_prefix(name, "cudaError cuda"));
}

/* Takes `place`. */
static void add_line(struct frames *frames, const char *name, const char *file, char *place)
{
    if (frames->first_own < 0 && !is_borrowed(name, file))
        frames->first_own = (int)frames->lines->len;
    g_ptr_array_add(frames->lines, g_strdup_printf("%s (%s)", name, place));
    g_free(place);
    if (file)
        symbols_note_source(frames->symbols, frames->lines->pdata[frames->lines->len - 1], file,
                            frames->folder ?: ".");
}

/* Adds a frame for each function inlined at the address, and moves the place to their caller. */
static void add_inlined(struct frames *frames, Dwarf_Die *unit, Dwarf_Addr address,
                        const char **file, int *line)
{
    Dwarf_Die *found = NULL, *scopes = NULL;
    Dwarf_Files *files;

    if (dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return;
    /* The first walk follows an inlined function to its definition; the second keeps to the code.
     */
    int count =
        dwarf_getscopes(unit, address, &found) > 0 ? dwarf_getscopes_die(found, &scopes) : 0;
    for (int i = 0; i < count && dwarf_tag(&scopes[i]) != DW_TAG_subprogram; i++) {
        if (dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
            continue;
        add_line(frames, dwarf_diename(&scopes[i]) ?: "?", *file,
                 g_strdup_printf("%s:%d", base_name(*file), *line));
        *file = dwarf_filesrc(files, number_of(&scopes[i], DW_AT_call_file), NULL, NULL) ?: "?";
        *line = (int)number_of(&scopes[i], DW_AT_call_line);
    }
    free(found);
    free(scopes);
}

/* libdw finds a unit only through the index of addresses, which clang does not write. */
static Dwarf_Die *find_unit(Dwfl_Module *module, Dwarf_Addr address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_addrdie(module, address, bias);

    if (unit && dwarf_haspc(unit, address - *bias) > 0)
        return unit;
    unit = NULL;
    while ((unit = dwfl_module_nextcu(module, unit, bias)) &&
           dwarf_haspc(unit, address - *bias) <= 0)
        continue;
    return unit;
}

int symbols_add_lines(struct symbols *symbols, const char *path, guint64 address, GPtrArray *lines)
{
    struct frames frames = {lines, -1, symbols, NULL};
    Dwfl_Module *module = find_module(symbols, path, address);
    const char *symbol = module ? dwfl_module_addrname(module, address) : NULL;
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = module ? find_unit(module, address, &bias) : NULL;
    Dwarf_Line *row = unit ? dwarf_getsrc_die(unit, address - bias) : NULL;
    char *name = readable_name(symbol ?: "?");
    int line = 0;
    const char *file = row && dwarf_lineno(row, &line) == 0 ? dwarf_linesrc(row, NULL, NULL) : NULL;

    if (file) {
        frames.folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &(Dwarf_Attribute){0}));
        add_inlined(&frames, unit, address - bias, &file, &line);
        add_line(&frames, name, file, g_strdup_printf("%s:%d", base_name(file), line));
    } else {
        add_line(&frames, name, NULL,
                 g_strdup_printf("%s+0x%" G_GINT64_MODIFIER "x", base_name(path), address));
    }
    free(name);
    return frames.first_own;
}
