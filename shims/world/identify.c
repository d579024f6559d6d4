/* Knows the vendors' libraries by name and by content. */
#include "shims/world/identify.h"

#include <string.h>

enum { CUDART_12, CUDART_13, HIP_5, HIP_6, HIP_7, DRIVER, NVML, LIBRARY_COUNT };

static const struct library libraries[LIBRARY_COUNT] = {
    {"libcudart.so.12", "libcudart.so.12", API_CUDART},
    {"libcudart.so.13", "libcudart.so.13", API_CUDART},
    {"libamdhip64.so.5", "libamdhip64.so.5", API_HIP},
    {"libamdhip64.so.6", "libamdhip64.so.6", API_HIP},
    {"libamdhip64.so.7", "libamdhip64.so.7", API_HIP},
    {"libcuda.so.1", "driver/libcuda.so.1", API_CUDA},
    {"libnvidia-ml.so.1", "driver/libnvidia-ml.so.1", API_NVML},
};

const struct library *identify_name(const char *name)
{
    for (int i = 0; i < LIBRARY_COUNT; i++)
        if (strcmp(name, libraries[i].soname) == 0)
            return &libraries[i];
    if (strcmp(name, "libcuda.so") == 0)
        return &libraries[DRIVER];
    return strcmp(name, "libnvidia-ml.so") == 0 ? &libraries[NVML] : NULL;
}

const struct library *identify_unversioned(const char *name, const struct world_machine *machine)
{
    int hip = machine->hip / 10000000, cuda = machine->cudart ?: machine->driver;

    if (strcmp(name, "libcudart.so") == 0)
        return &libraries[cuda && cuda < 13000 ? CUDART_12 : CUDART_13];
    if (strcmp(name, "libamdhip64.so") == 0)
        return &libraries[hip == 5 ? HIP_5 : hip == 6 ? HIP_6 : HIP_7];
    return NULL;
}

const struct library *identify_file(const struct elf *elf)
{
    const char *version = elf_dynamic_text(elf, DT_VERDEF, 0);
    const char *soname = elf_dynamic_text(elf, DT_SONAME, 0);
    const struct library *library = version ? identify_name(version) : NULL;

    return library ?: soname ? identify_name(soname) : NULL;
}

bool identify_missing(const char *name, const struct world_faults *faults)
{
    for (unsigned i = 0; i < faults->missing_library_count && i < WORLD_MAX_MISSING; i++)
        if (strcmp(name, faults->missing_libraries[i]) == 0)
            return true;
    return false;
}

bool identify_present(const struct library *library, const struct world_machine *machine,
                      const struct world_faults *faults)
{
    if (identify_missing(library->soname, faults) ||
        (library->api == API_NVML && faults->machine & WORLD_NO_NVML))
        return false;
    if (library->api == API_CUDART || library->api == API_HIP)
        return true;
    return world_driver(machine, faults) || faults->machine & WORLD_STUB_DRIVER;
}

bool identify_nvidia_library(const char *name)
{
    static const char prefixes[][16] = {
        "libcublas", "libcudnn",    "libcufft",    "libcufile",   "libcupti",
        "libcurand", "libcusolver", "libcusparse", "libcutensor", "libnccl",
        "libnpp",    "libnvinfer",  "libnvjpeg",   "libnvshmem",
    };

    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

bool identify_may_hold_runtime(const struct elf *elf)
{
    struct elf_symbols symbols;
    Elf64_Sym symbol;

    if (!elf_symbols(elf, SHT_DYNSYM, &symbols))
        return false;
    /* Few others import dlvsym. A GNU hash table puts all imports first. */
    bool imports_first = !elf_section_named(elf, ".hash", "", &(Elf64_Shdr){0});
    for (size_t i = 1, defined = 0; i < symbols.count && (defined < 64 || !imports_first); i++) {
        const char *name = elf_symbol(&symbols, i, &symbol);

        if (symbol.st_shndx != SHN_UNDEF)
            defined++;
        else if (strcmp(name, "dlvsym") == 0)
            return true;
    }
    return false;
}

int identify_runtime_function(const char *name, const Elf64_Sym *symbol)
{
    if (ELF64_ST_TYPE(symbol->st_info) != STT_FUNC || symbol->st_shndx == SHN_UNDEF ||
        (strncmp(name, "cuda", 4) != 0 && strncmp(name, "__cuda", 6) != 0))
        return -1;
    return api_function_id(name);
}

int identify_static_runtime(const struct elf *elf)
{
    struct elf_symbols symbols;
    Elf64_Sym symbol;
    bool registers = false, counts = false, has_v2 = false, has_libraries = false;

    if (!elf_symbols(elf, SHT_SYMTAB, &symbols))
        return 0;
    for (size_t i = 0; i < symbols.count; i++) {
        const char *name = elf_symbol(&symbols, i, &symbol);
        int id = identify_runtime_function(name, &symbol);

        /* `strip -x` drops this one, with the others that are in use. */
        registers |= id == FUNCTION___cudaRegisterFatBinary;
        counts |= id == FUNCTION_cudaGetDeviceCount;
        has_v2 |= id == FUNCTION_cudaGetDeviceProperties_v2;
        has_libraries |= id == FUNCTION_cudaLibraryLoadData;
    }
    if (!registers || !counts)
        return 0;
    /* libcudart.so.12 also has the functions and the struct of CUDA 11. */
    return has_libraries && !has_v2 ? 13 : 12;
}
