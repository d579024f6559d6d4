/* What the machine has at one path: the tree's file, the host's, or nothing. */
#include "shims/loader/preload/place.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "shims/loader/preload/pause.h"
#include "shims/loader/preload/preload.h"
#include "shims/tree/rows.h"
#include "shims/world/bare_call.h"
#include "shims/world/presence.h"

#define ROCM "/opt/rocm"

/* What follows the run's folder in a path, however the folders above that are spelt; or NULL. */
static char *within_session(const char *path)
{
    const char *own = strrchr(preload_folder(), '/');
    char *found = own ? strstr(path, own) : NULL;

    return found ? found + strlen(own) : NULL;
}

char *place_within_tree(const char *path)
{
    char *rest = within_session(path);

    rest = rest && starts_with(rest, LAYOUT_TREES "/") ? strchr(rest + sizeof LAYOUT_TREES, '/')
                                                       : NULL;
    return rest && starts_with(rest, STORED_FILES "/") ? rest + strlen(STORED_FILES) : NULL;
}

/* Programs must not come upon the trees themselves: one that emptied $TMPDIR would go on from a
 * tree's folder to the host's. */
static bool is_private(const char *name)
{
    const char *rest = within_session(name);

    return rest && starts_with(rest, LAYOUT_TREES);
}

bool place_is_denied(const char *name)
{
    return presence_ask(preload_joined(), WORLD_FILES, name) || is_private(name);
}

bool place_may_be_in_usr(const char *name)
{
    return starts_with(name, "/bin") || starts_with(name, "/sbin") || starts_with(name, "/lib");
}

static bool get_status(const char *path, struct stat *status, int flags)
{
    return BARE(newfstatat, AT_FDCWD, path, status, flags) == 0;
}

/* Writes the name under which the tree knows a path. ROCm's installer makes /opt/rocm a link to a
 * folder such as /opt/rocm-7.1.0, which is then the same place. */
static char *put_name(char *out, const char *name)
{
    struct stat link = {0}, folder = {0};

    if (!starts_with(name, ROCM "-"))
        return stpcpy(out, name);
    const char *rest = strchrnul(name + strlen(ROCM), '/');
    *(char *)mempcpy(out, name, rest - name) = '\0';
    if (get_status(ROCM, &link, 0) && get_status(out, &folder, 0) && link.st_ino == folder.st_ino &&
        link.st_dev == folder.st_dev)
        return stpcpy(stpcpy(out, ROCM), rest);
    return stpcpy(out, name);
}

enum rows_claim place_claim(const char *name)
{
    const struct world_machine *machine = &preload_joined()->machine;
    enum rows_claim claim = rows_claim(machine, *name ? name : "/");
    bool is_in_usr = place_may_be_in_usr(name);

    if (!is_in_usr && !starts_with(name, ROCM "-"))
        return claim;
    char merged[TREE_PATH + sizeof "/usr"];
    put_name(stpcpy(merged, is_in_usr ? "/usr" : ""), name);
    enum rows_claim other = rows_claim(machine, merged);
    return other > claim ? other : claim;
}

bool place_is_session(const char *name)
{
    const char *rest = within_session(name);

    return rest && !*rest;
}

bool place_is_merged(const char *name)
{
    return place_claim(name) || place_is_session(name) ||
           world_faults(preload_joined())->missing[WORLD_FILES].count;
}

/* Gives the root of the tree in `room`, and returns its end; or NULL. */
static char *find_tree(char room[STORED_PATH], bool is_needed)
{
    struct world *world = preload_joined();

    pause_before_machine();
    int saved = errno, error = stored_tree(world, preload_folder(), room);
    if (error == EACCES && is_needed)
        world_note(world, WORLD_NOTE_REAL_RUNTIME,
                   "a process that became another user could not read a file of the faked machine");
    else if (error && is_needed)
        world_note(
            world, WORLD_NOTE_ERROR,
            strcat(strcpy(room, "cannot write the faked machine's files: "), strerror(error)));
    errno = saved;
    return error ? NULL : room + strlen(room);
}

bool place_stored(const char *name, char room[STORED_PATH])
{
    char *end = place_claim(name) ? find_tree(room, false) : NULL;

    if (end)
        put_name(stpcpy(end, STORED_FILES), name);
    return end;
}

dev_t place_file_system(const char *name)
{
    char folder[TREE_PATH];
    struct stat status = {0};

    strcpy(folder, name);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        if (get_status(*folder ? folder : "/", &status, 0))
            break;
    }
    return status.st_dev;
}

bool place_is_hosts_folder(const char *name)
{
    struct stat status = {0};

    return get_status(*name ? name : "/", &status, 0) && S_ISDIR(status.st_mode);
}

static void take_from_tree(struct place *place, struct stat *status)
{
    char target[STORED_PATH] = "";

    if (S_ISLNK(status->st_mode) &&
        BARE(readlinkat, AT_FDCWD, place->room, target, sizeof target - 1) > 0 && *target == '/' &&
        !get_status(strcpy(place->room, target), status, 0)) {
        place->kind = PLACE_ABSENT;
        return;
    }
    bool is_device = stored_is_device(status->st_mode);
    place->kind = PLACE_TREE;
    place->path = place->room;
    place->mode = is_device ? S_IFCHR | (status->st_mode & ACCESSPERMS) : status->st_mode;
    place->group = is_device ? status->st_mtim.tv_nsec : 0;
}

void place_look(struct place *place)
{
    const char *name = place->name;
    enum rows_claim claim = place_claim(name);
    struct stat status = {0};

    place->path = name;
    place->kind = place_is_denied(name) ? PLACE_ABSENT : PLACE_HOST;
    if (place->kind == PLACE_ABSENT || !claim ||
        (claim == ROWS_ABOVE && place_is_hosts_folder(name)))
        return;
    char *end = find_tree(place->room, claim > ROWS_ABOVE);
    bool is_hidden = claim == ROWS_OWNED;
    if (end && !is_hidden) {
        stpcpy(stpcpy(stpcpy(end, STORED_HIDDEN), name), "/");
        is_hidden = BARE(faccessat, AT_FDCWD, place->room, F_OK) == -ENOTDIR;
    }
    if (end)
        put_name(stpcpy(end, STORED_FILES), name);
    if (!end || !get_status(place->room, &status, AT_SYMLINK_NOFOLLOW))
        place->kind = is_hidden ? PLACE_ABSENT : PLACE_HOST;
    else if (is_hidden || !S_ISDIR(status.st_mode) || !place_is_hosts_folder(name))
        take_from_tree(place, &status);
}

static long read_descriptor(int fd, char *out, size_t size)
{
    char link[32] = "/proc/thread-self/fd/", digits[12], *first = digits + sizeof digits - 1;

    if (fd == AT_FDCWD)
        return BARE(getcwd, out, size) - 1;
    *first = '\0';
    for (unsigned left = fd; !*first || left; left /= 10)
        *--first = (char)('0' + left % 10);
    return BARE(readlinkat, AT_FDCWD, strcat(link, first), out, size - 1);
}

bool place_of_descriptor(int fd, char name[TREE_PATH], bool *is_in_tree)
{
    char path[STORED_PATH] = "";
    long length = preload_joined() ? read_descriptor(fd, path, sizeof path) : -1;
    const char *within = place_within_tree(path);

    *is_in_tree = within;
    if (length <= 0 || *path != '/' || strlen(within ?: path) >= TREE_PATH)
        return false;
    strcpy(name, within ?: path[1] ? path : "");
    return true;
}

int place_refusal(const struct place *place, int wanted)
{
    bool is_member = place->group && !world_faults(preload_joined())->states.no_permission;
    unsigned granted = place->mode >> (is_member ? 3 : 0);

    if (!S_ISCHR(place->mode))
        granted &= ~W_OK;
    return wanted & ~granted & (R_OK | W_OK | X_OK) ? EACCES : 0;
}
