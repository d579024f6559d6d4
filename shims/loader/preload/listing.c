/* Listings. Where the tree has a say, a stream gives the host's names that still show, and then the
 * tree's. glob and scandir are made to go through it, which libc's own would not. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "shims/loader/preload/lookup.h"
#include "shims/loader/preload/pid.h"
#include "shims/loader/preload/preload.h"
#include "shims/loader/preload/search.h"

struct listing {
    bool is_in_tree; /* the stream itself is of the tree's folder */
    DIR *added;      /* otherwise that folder, once the stream has ended */
    long taken;      /* how many entries `added` has given */
    char name[TREE_PATH];
};

/* Slots are reused and never freed, so no lock is needed to find a stream's. */
static struct slot {
    DIR *_Atomic stream;
    struct listing *listing;
    struct slot *next;
} * _Atomic slots;

static struct slot *slot_of(const DIR *stream)
{
    struct slot *slot = stream ? slots : NULL;

    while (slot && slot->stream != stream)
        slot = slot->next;
    return slot;
}

static struct slot *take_slot(DIR *stream)
{
    for (struct slot *slot = slots; slot; slot = slot->next)
        if (atomic_compare_exchange_strong(&slot->stream, &(DIR *){NULL}, stream))
            return slot;
    struct slot *slot = malloc(sizeof *slot);
    if (!slot)
        return NULL;
    slot->stream = stream;
    slot->next = slots;
    while (!atomic_compare_exchange_weak(&slots, &slot->next, slot))
        continue;
    return slot;
}

static DIR *watch(DIR *stream)
{
    struct listing found = {0};

    if (!stream || !place_of_descriptor(dirfd(stream), found.name, &found.is_in_tree) ||
        !place_is_merged(found.name))
        return stream;
    search_lists(found.name);
    struct listing *listing = malloc(sizeof *listing);
    struct slot *slot = listing ? take_slot(stream) : NULL;
    if (!slot) {
        free(listing);
        NEXT(closedir)(stream);
        errno = ENOMEM;
        return NULL;
    }
    *listing = found;
    slot->listing = listing;
    return stream;
}

EXPORT DIR *fdopendir(int fd)
{
    return watch(NEXT(fdopendir)(fd));
}

EXPORT DIR *opendir(const char *path)
{
    struct place place;

    pid_before_listing(path);
    lookup(&place, AT_FDCWD, path, true);
    if (place.kind == PLACE_HOST || place.kind == PLACE_TREE)
        return watch(NEXT(opendir)(place.path));
    errno = place.kind == PLACE_FAILED ? place.error : ENOENT;
    return NULL;
}

static void drop_added(const struct slot *slot)
{
    if (slot && slot->listing->added)
        NEXT(closedir)(slot->listing->added);
    if (slot) {
        slot->listing->added = NULL;
        slot->listing->taken = 0;
    }
}

EXPORT int closedir(DIR *stream)
{
    struct slot *slot = slot_of(stream);

    drop_added(slot);
    if (slot) {
        free(slot->listing);
        slot->stream = NULL;
    }
    return NEXT(closedir)(stream);
}

EXPORT void rewinddir(DIR *stream)
{
    drop_added(slot_of(stream));
    NEXT(rewinddir)(stream);
}

/* The next entry of one side that is what the machine has under that name. */
static struct dirent *next_shown(const struct listing *listing, DIR *stream, bool is_in_tree)
{
    struct place place;
    char *end = stpcpy(stpcpy(place.name, listing->name), "/");

    for (struct dirent *entry; (entry = NEXT(readdir)(stream));) {
        bool is_dots = strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0;

        if (is_dots && stream == listing->added)
            continue;
        if (is_dots || strlen(entry->d_name) >= (size_t)(place.name + TREE_PATH - end))
            return entry;
        strcpy(end, entry->d_name);
        place_look(&place);
        if (place.kind == PLACE_TREE)
            entry->d_type = IFTODT(place.mode);
        if (place.kind == (is_in_tree ? PLACE_TREE : PLACE_HOST))
            return entry;
    }
    return NULL;
}

static struct dirent *next_merged(struct listing *listing, DIR *stream)
{
    struct dirent *entry = listing->added ? NULL : next_shown(listing, stream, listing->is_in_tree);
    char stored[STORED_PATH];
    int saved = errno;

    if (entry || listing->is_in_tree)
        return entry;
    /* A listing that ended here without an error would pass for a machine without GPUs. */
    if (!listing->added && place_stored(listing->name, stored) &&
        !(listing->added = NEXT(opendir)(stored)) &&
        (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
        return NULL;
    errno = saved;
    entry = listing->added ? next_shown(listing, listing->added, true) : NULL;
    listing->taken += entry != NULL;
    return entry;
}

/* The kernel's positions are not negative, so those below -1 count the tree's entries. */
EXPORT long telldir(DIR *stream)
{
    const struct slot *slot = slot_of(stream);

    return slot && slot->listing->taken ? -1 - slot->listing->taken : NEXT(telldir)(stream);
}

EXPORT void seekdir(DIR *stream, long position)
{
    const struct slot *slot = slot_of(stream);

    drop_added(slot);
    if (!slot || position >= -1)
        NEXT(seekdir)(stream, position);
    while (slot && position < -1 - slot->listing->taken && next_merged(slot->listing, stream))
        continue;
}

EXPORT struct dirent *readdir(DIR *stream)
{
    const struct slot *slot = slot_of(stream);

    return slot ? next_merged(slot->listing, stream) : NEXT(readdir)(stream);
}
ALSO_64(readdir, "readdir64");

static size_t size_of(const struct dirent *entry)
{
    return offsetof(struct dirent, d_name) + strlen(entry->d_name) + 1;
}

EXPORT int readdir_r(DIR *stream, struct dirent *room, struct dirent **result)
{
    static void *_Atomic next;
    const struct slot *slot = slot_of(stream);

    if (!slot)
        return ((int (*)(DIR *, void *, void *))preload_next(&next, "readdir_r"))(stream, room,
                                                                                  result);
    const struct dirent *entry = next_merged(slot->listing, stream);
    *result = entry ? memcpy(room, entry, size_of(entry)) : NULL;
    return 0;
}
ALSO_64(readdir_r, "readdir64_r");

typedef int chooser(const struct dirent *);
typedef int orderer(const struct dirent **, const struct dirent **);

/* Returns how many, or -1 without memory. */
static int collect(DIR *stream, struct dirent ***list, chooser *is_chosen)
{
    struct dirent **entries = NULL;
    int count = 0;

    for (const struct dirent *entry; (entry = readdir(stream));) {
        if (is_chosen && !is_chosen(entry))
            continue;
        struct dirent **grown =
            count & (count - 1) ? entries : reallocarray(entries, 2 * count + 1, sizeof *entries);
        entries = grown ?: entries;
        if (!grown || !(entries[count] = malloc(entry->d_reclen))) {
            while (count)
                free(entries[--count]);
            free(entries);
            return -1;
        }
        memcpy(entries[count++], entry, entry->d_reclen);
    }
    *list = entries;
    return count;
}

EXPORT int scandirat(int folder, const char *path, struct dirent ***list, chooser *is_chosen,
                     orderer *order)
{
    int fd = openat(folder, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *stream = fd < 0 ? NULL : fdopendir(fd);

    if (!stream)
        return -1;
    int count = collect(stream, list, is_chosen);
    closedir(stream);
    if (order && count > 0)
        qsort(*list, count, sizeof **list, (comparison_fn_t)order);
    return count;
}
ALSO_64(scandirat, "scandirat64");

EXPORT int scandir(const char *path, struct dirent ***list, chooser *is_chosen, orderer *order)
{
    return scandirat(AT_FDCWD, path, list, is_chosen, order);
}
ALSO_64(scandir, "scandir64");

static void close_stream(void *stream)
{
    closedir(stream);
}

EXPORT int glob(const char *pattern, int flags, int (*on_error)(const char *, int), glob_t *found)
{
    if (flags & GLOB_ALTDIRFUNC)
        return NEXT(glob)(pattern, flags, on_error, found);
    found->gl_opendir = (void *(*)(const char *))opendir;
    found->gl_readdir = (struct dirent * (*)(void *)) readdir;
    found->gl_closedir = close_stream;
    found->gl_stat = stat;
    found->gl_lstat = lstat;
    int result = NEXT(glob)(pattern, flags | GLOB_ALTDIRFUNC, on_error, found);
    found->gl_flags &= ~GLOB_ALTDIRFUNC;
    return result;
}
ALSO_64(glob, "glob64");
