/* NVIDIA's images, whose layout was learnt from what nvcc makes of our own sources, and the rules
 * for which GPU runs them. docs/launches.md has the rules' sources. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "shims/model/image.h"
#include "shims/model/image_parts.h"

struct fat_header {
    uint32_t magic;
    uint16_t version, header_size;
    uint64_t size;
};

struct fat_entry {
    uint16_t kind, version;
    uint32_t header_size;
    uint64_t size;
    uint32_t compressed_size, unknown;
    uint16_t minor, major; /* of PTX, its ISA */
    uint32_t arch, name_offset, name_size;
    uint64_t flags;
    uint64_t reserved; /* 0 in all that nvcc made for us */
    uint64_t unpacked_size;
};

enum { FAT_PTX = 1, FAT_CUBIN = 2 };
enum { FAT_LZ4 = 0x2000, FAT_ZSTD = 0x8000, FAT_ARCH_ONLY = 0x100000, FAT_FAMILY = 0x200000 };
#define FAT_MAGIC "\x50\xed\x55\xba"

/* One cubin or piece of PTX. */
struct code {
    bool is_ptx;
    int arch;    /* 10 * major + minor */
    char suffix; /* 'a', 'f' or 0 */
    int isa;     /* likewise, of PTX */
    const char *bytes;
    size_t size;
    struct fat_entry entry; /* zeros outside a fat binary */
};

enum { ANY_ARCH = -1 };

/* What the code is for. */
struct target {
    int arch, driver;
    bool takes_foreign; /* code for any other architecture */
};

size_t image_cuda_size(const char *bytes)
{
    struct fat_header header;

    if (strncmp(bytes, FAT_MAGIC, 4) != 0)
        return 0;
    memcpy(&header, bytes, sizeof header);
    return header.header_size + header.size;
}

/* NVIDIA promises no binary compatibility to or from these. */
static bool is_tegra(int arch)
{
    return arch == 53 || arch == 62 || arch == 72 || arch == 87 || arch == 101;
}

static bool runs_on(const struct code *code, int arch)
{
    if (code->arch >= arch || code->suffix == 'a')
        return code->arch == arch;
    if (code->is_ptx && !code->suffix)
        return true;
    return code->arch / 10 == arch / 10 && !is_tegra(code->arch) && !is_tegra(arch);
}

static int newest_isa(int driver)
{
    int major = driver / 1000, minor = driver % 1000 / 10;

    if (major == 10)
        return 63 + minor;
    /* CUDA 12.6 kept the ISA of 12.5. */
    return 10 * (major - 4) + minor - (major == 12 && minor > 5);
}

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);

    return value && strcmp(value, "1") == 0;
}

static bool fits(const struct code *code, const struct target *target)
{
    return target->takes_foreign || runs_on(code, target->arch);
}

static int judge(const struct code *code, const struct target *target)
{
    if (target->arch == ANY_ARCH)
        return STATUS_SUCCESS;
    if (!fits(code, target) || (!code->is_ptx && is_set("CUDA_FORCE_PTX_JIT")))
        return STATUS_NO_IMAGE;
    if (code->is_ptx && is_set("CUDA_DISABLE_PTX_JIT"))
        return STATUS_JIT_DISABLED;
    return code->is_ptx && code->isa > newest_isa(target->driver) ? STATUS_PTX_TOO_NEW
                                                                  : STATUS_SUCCESS;
}

static bool identify_cubin(const char *bytes, size_t size, struct code *code)
{
    enum { OLD_ARCH_ONLY = 0x800 };
    struct elf elf;
    Elf64_Shdr section;

    if (!elf_open(&elf, bytes, size) || elf.header.e_machine != EM_CUDA)
        return false;
    uint32_t flags = elf.header.e_flags;
    bool is_new = elf.header.e_ident[EI_ABIVERSION] >= IMAGE_NEW_CUBIN_ABI;
    *code = (struct code){.arch = (is_new ? flags >> 8 : flags) & 0xff,
                          .suffix = !is_new && flags & OLD_ARCH_ONLY ? 'a' : 0,
                          .bytes = bytes,
                          .size = size};
    if (is_new && elf_section_named(&elf, ".nv.compat", "", &section)) {
        const char *records = elf_range(&elf, section.sh_offset, section.sh_size);

        if (records && memmem(records, section.sh_size, "\x02\x09\x01\x00", 4))
            code->suffix = 'a';
    }
    return true;
}

/* Copies what follows a directive at the start of a line. */
static bool read_directive(const char *bytes, size_t size, const char *name, char value[16])
{
    size_t length = strlen(name);

    for (const char *at = bytes, *end = bytes + size; at && at < end;
         at = memchr(at, '\n', end - at)) {
        while (at < end && isspace((unsigned char)*at))
            at++;
        if ((size_t)(end - at) <= length || memcmp(at, name, length) != 0)
            continue;
        for (at += length; at < end && isblank((unsigned char)*at);)
            at++;
        *(char *)mempcpy(value, at, end - at < 15 ? end - at : 15) = '\0';
        return true;
    }
    return false;
}

static bool identify_ptx(const char *bytes, size_t size, struct code *code)
{
    char version[16], target[16], *rest;

    if (!read_directive(bytes, size, ".version", version) ||
        !read_directive(bytes, size, ".target", target) || strncmp(target, "sm_", 3) != 0)
        return false;
    *code = (struct code){.is_ptx = true, .bytes = bytes, .size = size};
    code->isa = 10 * (uint8_t)strtol(version, &rest, 10);
    code->isa += *rest == '.' ? (uint8_t)strtol(rest + 1, NULL, 10) : 0;
    code->arch = (uint16_t)strtol(target + 3, &rest, 10);
    code->suffix = *rest == 'a' || *rest == 'f' ? *rest : 0;
    return true;
}

static struct code read_entry(const struct fat_entry *entry, const char *payload)
{
    return (struct code){
        .is_ptx = entry->kind == FAT_PTX,
        .arch = (uint16_t)entry->arch,
        .suffix = entry->flags & FAT_ARCH_ONLY ? 'a'
                  : entry->flags & FAT_FAMILY  ? 'f'
                                               : 0,
        .isa = 10 * entry->major + entry->minor,
        .bytes = payload,
        .size = entry->size,
        .entry = *entry,
    };
}

/* A cubin before PTX, and then the newest that is not newer than the GPU, or else the oldest. */
static bool is_better(const struct code *code, const struct code *best, int arch)
{
    if (code->is_ptx != best->is_ptx)
        return best->is_ptx;
    if (arch != ANY_ARCH && (code->arch > arch || best->arch > arch))
        return code->arch < best->arch;
    return code->arch > best->arch;
}

/* Without code that fits, tells why the PTX will not do. */
static int choose_entry(const char *bytes, size_t size, const struct target *target,
                        struct code *best)
{
    struct fat_header header;
    struct fat_entry entry;
    int status = STATUS_NO_IMAGE;

    memcpy(&header, bytes, sizeof header);
    if (header.header_size > size || header.size > size - header.header_size)
        return STATUS_INVALID_IMAGE;
    bytes += header.header_size;
    for (size_t left = header.size; left >= sizeof entry;) {
        memcpy(&entry, bytes, sizeof entry);
        if (entry.header_size < sizeof entry || entry.header_size > left ||
            entry.size > left - entry.header_size)
            return STATUS_INVALID_IMAGE;
        struct code code = read_entry(&entry, bytes + entry.header_size);
        int verdict =
            code.is_ptx || entry.kind == FAT_CUBIN ? judge(&code, target) : STATUS_NO_IMAGE;
        if (!verdict && (status || is_better(&code, best, target->arch)))
            *best = code;
        if (status && verdict != STATUS_NO_IMAGE)
            status = verdict;
        bytes += entry.header_size + entry.size;
        left -= entry.header_size + entry.size;
    }
    return status;
}

static int unpack(struct image *image, struct code *code)
{
    const struct fat_entry *entry = &code->entry;
    enum image_packing packing = entry->reserved           ? IMAGE_OTHER_PACKING
                                 : entry->flags & FAT_ZSTD ? IMAGE_ZSTD
                                 : entry->flags & FAT_LZ4  ? IMAGE_LZ4
                                                           : IMAGE_OTHER_PACKING;

    if (entry->compressed_size > code->size)
        return STATUS_INVALID_IMAGE;
    int error =
        image_unpack(image, packing, code->bytes, entry->compressed_size, entry->unpacked_size);
    code->bytes = image->unpacked;
    code->size = entry->unpacked_size;
    return error;
}

static int read_code(struct image *image, struct code *code)
{
    struct elf elf;
    int error = code->entry.compressed_size ? unpack(image, code) : STATUS_SUCCESS;

    if (error || image->unread)
        return error;
    if (code->is_ptx)
        return image_read_ptx(image, code->bytes, code->size);
    return elf_open(&elf, code->bytes, code->size) ? image_read_cubin(image, &elf)
                                                   : STATUS_INVALID_IMAGE;
}

static int choose(const char *bytes, size_t size, const struct target *target, struct code *code)
{
    if (size >= sizeof(struct fat_header) && memcmp(bytes, FAT_MAGIC, 4) == 0)
        return choose_entry(bytes, size, target, code);
    if (identify_cubin(bytes, size, code))
        return judge(code, target);
    if (!identify_ptx(bytes, size, code))
        return STATUS_INVALID_IMAGE;
    /* Bare PTX goes straight to the compiler, which objects to its version and then target. */
    return target->arch == ANY_ARCH                 ? STATUS_SUCCESS
           : code->isa > newest_isa(target->driver) ? STATUS_PTX_TOO_NEW
           : fits(code, target)                     ? judge(code, target)
                                                    : STATUS_INVALID_PTX;
}

static int open_code(struct image *image, struct code *code, const char *bytes, size_t size,
                     const struct world_device *device, int driver, bool any_image)
{
    int arch = device ? world_capability(device) : ANY_ARCH;
    struct target target = {arch, driver, false};
    int status = choose(bytes, size, &target, code);

    if (status && any_image) {
        target.takes_foreign = true;
        status = choose(bytes, size, &target, code);
    }
    /* This stays the code's own: CUB looks it up among the architectures that it was built for. */
    image->ptx_version = code->arch;
    image->binary_version = code->is_ptx ? arch : code->arch;
    status = status ?: read_code(image, code);
    if (target.takes_foreign)
        image->binary_version = arch;
    return status;
}

int image_cuda_open(struct image *image, const char *bytes, size_t size,
                    const struct world_device *device, int driver, bool any_image)
{
    return open_code(image, &(struct code){0}, bytes, size, device, driver, any_image);
}

int image_cuda_extract(struct link_input *input, const char *bytes, size_t size,
                       const struct world_device *device, int driver, bool any_image)
{
    struct image image = {0};
    struct code code = {0};
    int error = open_code(&image, &code, bytes, size, device, driver, any_image);

    if (!error && !image.unread && code.bytes) {
        size_t length = code.is_ptx ? strnlen(code.bytes, code.size) : code.size;

        input->size = length + code.is_ptx;
        if ((input->code = calloc(1, length + 1)))
            memcpy(input->code, code.bytes, length);
        else
            error = STATUS_OUT_OF_MEMORY;
    }
    image_close(&image);
    return error;
}
