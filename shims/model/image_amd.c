/* AMD's images, as LLVM's "Clang Offload Bundler" and "User Guide for AMDGPU Backend" describe. */
#include <string.h>

#include "shims/model/image.h"
#include "shims/world/elf.h"

#define BUNDLE "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED "CCOB"
#define TRIPLE "amdgcn-amd-amdhsa-"

enum { LONGEST_TARGET = 96, ENTRIES_AT = sizeof BUNDLE - 1 + sizeof(uint64_t) };

struct entry {
    uint64_t offset, size, id_size;
};

static uint64_t entry_count(const char *bundle)
{
    uint64_t count;

    memcpy(&count, bundle + strlen(BUNDLE), sizeof count);
    return count;
}

size_t image_amd_size(const char *bytes)
{
    struct entry entry;
    size_t at = ENTRIES_AT, size = 0;

    /* Nothing past the magic number of a compressed bundle is read. */
    if (strncmp(bytes, COMPRESSED, strlen(COMPRESSED)) == 0)
        return strlen(COMPRESSED);
    if (strncmp(bytes, BUNDLE, strlen(BUNDLE)) != 0)
        return 0;
    for (uint64_t left = entry_count(bytes); left; left--) {
        memcpy(&entry, bytes + at, sizeof entry);
        at += sizeof entry + entry.id_size;
        size = entry.offset + entry.size > size ? entry.offset + entry.size : size;
    }
    return at > size ? at : size;
}

/* Copies the "gfx90a:xnack-" that follows the triple. */
static bool read_target(const char *bytes, size_t size, char target[LONGEST_TARGET])
{
    const char *end = bytes + size, *at = memmem(bytes, size, TRIPLE, strlen(TRIPLE));

    if (!at)
        return false;
    at += strlen(TRIPLE);
    at += at < end && *at == '-';
    *(char *)mempcpy(target, at, end - at < LONGEST_TARGET ? end - at : LONGEST_TARGET - 1) = '\0';
    target[strspn(target, "abcdefghijklmnopqrstuvwxyz0123456789:+-")] = '\0';
    return true;
}

static bool has_word(const char *words, char separator, const char *word, size_t length)
{
    for (const char *end; *words; words = end + (*end != '\0')) {
        end = strchrnul(words, separator);
        if ((size_t)(end - words) == length && memcmp(words, word, length) == 0)
            return true;
    }
    return false;
}

static bool processor_matches(const char *target, const char *gfx)
{
    static const struct {
        char name[16], members[80];
    } generics[] = {
        {"gfx9-generic", "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c"},
        {"gfx9-4-generic", "gfx942 gfx950"},
        {"gfx10-1-generic", "gfx1010 gfx1011 gfx1012 gfx1013"},
        {"gfx10-3-generic", "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036"},
        {"gfx11-generic", "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153"},
        {"gfx12-generic", "gfx1200 gfx1201"},
    };
    size_t length = strcspn(target, ":"), gfx_length = strcspn(gfx, ":");

    for (size_t i = 0; i < sizeof generics / sizeof *generics; i++)
        if (has_word(generics[i].name, ' ', target, length))
            return has_word(generics[i].members, ' ', gfx, gfx_length);
    return length == gfx_length && memcmp(target, gfx, length) == 0;
}

/* Code that names no setting of a feature runs with either. */
static bool runs_on(const char *target, const char *gfx)
{
    for (const char *at = target; (at = strchr(at, ':'));) {
        at++;
        if (!has_word(gfx, ':', at, strcspn(at, ":")))
            return false;
    }
    return processor_matches(target, gfx);
}

static int choose_entry(const char *bytes, size_t size, const char *gfx, struct image *chosen)
{
    struct entry entry;
    char target[LONGEST_TARGET];
    size_t at = ENTRIES_AT;
    int status = STATUS_NO_IMAGE;

    for (uint64_t left = entry_count(bytes); left; left--, at += entry.id_size) {
        if (size - at < sizeof entry)
            return STATUS_INVALID_IMAGE;
        memcpy(&entry, bytes + at, sizeof entry);
        at += sizeof entry;
        if (entry.id_size > size - at || entry.offset > size || entry.size > size - entry.offset)
            return STATUS_INVALID_IMAGE;
        if (read_target(bytes + at, entry.id_size, target) && runs_on(target, gfx)) {
            *chosen = (struct image){IMAGE_ELF, bytes + entry.offset, entry.size, 0, 0};
            return STATUS_SUCCESS;
        }
        /* SPIR-V is compiled for whichever GPU is there. */
        if (memmem(bytes + at, entry.id_size, "amdgcnspirv", strlen("amdgcnspirv")))
            status = STATUS_SUCCESS;
    }
    return status;
}

int image_amd_choose(const char *bytes, size_t size, const struct world_device *device,
                     struct image *chosen)
{
    char target[LONGEST_TARGET];
    struct elf elf;

    *chosen = (struct image){IMAGE_OPAQUE, bytes, size, 0, 0};
    if (size >= ENTRIES_AT && memcmp(bytes, BUNDLE, strlen(BUNDLE)) == 0)
        return choose_entry(bytes, size, device->gfx, chosen);
    if (size >= strlen(COMPRESSED) && memcmp(bytes, COMPRESSED, strlen(COMPRESSED)) == 0)
        return STATUS_NOT_SUPPORTED;
    if (!elf_open(&elf, bytes, size) || elf.header.e_machine != EM_AMDGPU ||
        !read_target(bytes, size, target))
        return STATUS_INVALID_IMAGE;
    chosen->form = IMAGE_ELF;
    return runs_on(target, device->gfx) ? STATUS_SUCCESS : STATUS_NO_IMAGE;
}
