/* Sends the calls of files.def to the place that their paths lead to, and refuses there what a user
 * who is not root could not do. The prototypes are our own, since libc's differ between its
 * versions and forbid the NULL that some programs pass. Both ABIs pass a variadic argument as they
 * pass a named one. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "shims/loader/preload/disguise.h"
#include "shims/loader/preload/ledger.h"
#include "shims/loader/preload/lookup.h"
#include "shims/loader/preload/pause.h"
#include "shims/loader/preload/pid.h"
#include "shims/loader/preload/preload.h"
#include "shims/loader/preload/search.h"
#include "shims/world/bare_call.h"

typedef intptr_t word;
#define WORDS word a, word b, word c, word d, word e, word f

enum use {
    USE_LOOK,
    USE_OPEN,
    USE_OPEN_LATER, /* in a child that posix_spawn will start */
    USE_STAT,
    USE_STATX,
    USE_STATFS,
    USE_READ_LINK,
    USE_CHANGE,
    USE_MAKE,
    USE_TEMPLATE, /* makes a file, and writes its name into the path */
    USE_REMOVE,
    USE_REPLACE,
};

/* One path of a call, and the arguments that go with it. */
struct request {
    word *path, *open_flags, *mode;
    int folder, wanted;
    bool follows, creates, is_exclusive, appends;
    void *buffer;
    FILE *stream;
};

static void read_open_flags(struct request *request, int flags)
{
    static const uint8_t wanted[] = {R_OK, W_OK, R_OK | W_OK, R_OK | W_OK};

    request->wanted = flags & O_PATH ? 0 : wanted[flags & O_ACCMODE] | (flags & O_TRUNC ? W_OK : 0);
    request->creates = flags & O_CREAT;
    request->appends = flags & O_APPEND;
    request->is_exclusive = request->creates && flags & O_EXCL;
    request->follows = !(flags & O_NOFOLLOW) && !request->is_exclusive;
}

static int flags_of_mode(const char *mode)
{
    return (strchr(mode, '+') ? O_RDWR
            : *mode == 'r'    ? O_RDONLY
                              : O_WRONLY) |
           (*mode == 'r' ? 0 : O_CREAT) | (*mode == 'a' ? O_APPEND : 0) |
           (strchr(mode, 'x') ? O_EXCL : 0);
}

static struct request read_request(enum use use, const char *letters, word *argument)
{
    struct request request = {.folder = AT_FDCWD, .follows = true};

    if (use == USE_OPEN)
        read_open_flags(&request, O_WRONLY | O_CREAT);
    for (; *letters && *letters != '>'; letters++, argument++) {
        if (*letters == 'p' || *letters == 'P')
            request.path = argument;
        if (*letters == 'P' || (*letters == 'f' && *argument & AT_SYMLINK_NOFOLLOW))
            request.follows = false;
        else if (*letters == 'd' || *letters == 'n')
            request.folder = (int)*argument;
        else if (*letters == 'a')
            request.wanted = (int)*argument;
        else if (*letters == 'b')
            request.buffer = (void *)*argument;
        else if (*letters == 's')
            request.stream = (FILE *)*argument;
        else if (*letters == 'o')
            read_open_flags(&request, (int)*(request.open_flags = argument));
        else if (*letters == 'm')
            read_open_flags(&request, flags_of_mode((const char *)*(request.mode = argument)));
    }
    request.creates |= use == USE_MAKE || use == USE_TEMPLATE || use == USE_REPLACE;
    return request;
}

static int refusal(enum use use, const struct request *request, const struct place *place)
{
    if (place->kind == PLACE_FAILED)
        return place->error;
    if (place->kind != PLACE_TREE)
        return place->kind == PLACE_HOST ? 0 : request->creates ? EACCES : ENOENT;
    if (use == USE_MAKE || request->is_exclusive)
        return EEXIST;
    if (use > USE_MAKE)
        return EACCES;
    return use == USE_CHANGE ? EPERM : place_refusal(place, request->wanted);
}

/* Points the request's arguments at its place. Returns 0 or an errno. */
static int redirect(enum use use, const struct request *request, struct place *place)
{
    const char *path = request->path ? (const char *)*request->path : NULL;
    bool is_in_tree = false;
    bool writes = use >= USE_CHANGE || (use != USE_LOOK && request->wanted & W_OK);

    (writes ? lookup_to_write : lookup)(place, request->folder, path, request->follows);
    if (!path && request->stream && writes)
        return place_of_descriptor(fileno(request->stream), place->name, &is_in_tree) && is_in_tree
                   ? EACCES
                   : 0;
    if (use == USE_CHANGE && (!path || !*path))
        return place_of_descriptor(request->folder, place->name, &is_in_tree) && is_in_tree ? EPERM
                                                                                            : 0;
    bool is_search = use == USE_LOOK || use == USE_STAT || use == USE_STATX;
    if (use < USE_CHANGE && !request->creates && path && search_misses(path, is_search))
        place->kind = PLACE_ABSENT;
    int error = refusal(use, request, place);
    if (error && use == USE_OPEN_LATER)
        stpcpy(stpcpy(place->room, preload_folder()), LAYOUT_ABSENT "/file");
    if (path && use != USE_TEMPLATE)
        *request->path = (word)(error ? place->room : place->path);
    /* What stands for a device is shared by every process, so none may write it. */
    if (place->kind == PLACE_TREE && request->open_flags)
        *request->open_flags &= ~(O_ACCMODE | O_CREAT | O_TRUNC);
    if (place->kind == PLACE_TREE && request->mode)
        *request->mode = (word)(strchr((const char *)*request->mode, 'e') ? "re" : "r");
    return use == USE_OPEN_LATER ? 0 : error;
}

static word system_call(long number, WORDS)
{
    enum { MOST_ERRORS = 4095 };
    word result = bare_call(number, a, b, c, d, e, f);

    if (result >= 0 || result < -MOST_ERRORS)
        return result;
    errno = (int)-result;
    return -1;
}

/* Calls `next`, or without one the system call `number`. */
static word call(word (*next)(WORDS), long number, const word with[6])
{
    return next ? next(with[0], with[1], with[2], with[3], with[4], with[5])
                : system_call(number, with[0], with[1], with[2], with[3], with[4], with[5]);
}

/* What a call that has succeeded did to its file. */
static unsigned uses_of(enum use use, const struct request *request)
{
    if (use == USE_MAKE || use == USE_TEMPLATE || request->is_exclusive)
        return LEDGER_MAKES;
    if (use >= USE_CHANGE)
        return use == USE_REMOVE ? LEDGER_REMOVES : LEDGER_WRITES;
    if (use == USE_LOOK || !(request->wanted & W_OK))
        return LEDGER_LOOKS;
    return (request->wanted & R_OK ? LEDGER_LOOKS : 0) |
           (request->appends ? LEDGER_APPENDS : LEDGER_WRITES);
}

static void keep_account(enum use use, const struct request *request, const char *path, word result)
{
    bool is_stream = request->mode;
    bool has_failed =
        is_stream || use == USE_TEMPLATE ? !result || (int)result == -1 : (int)result < 0;
    bool reads = use == USE_OPEN && request->wanted & R_OK && !has_failed;

    if (path && *path)
        ledger_enter(path, has_failed ? LEDGER_LOOKS : uses_of(use, request),
                     !reads      ? -1
                     : is_stream ? fileno((FILE *)result)
                                 : (int)result);
}

__attribute__((noinline)) static word forward(word (*next)(WORDS), long number, enum use use,
                                              const char *letters, const word given[6])
{
    word argument[] = {given[0], given[1], given[2], given[3], given[4], given[5]};
    const char *second = strchr(letters, '>');
    struct request request = read_request(use, letters, argument);
    struct place places[second ? 2 : 1];
    struct request made = {0};
    /* Joining the world opens its file. */
    const char *path = request.path ? (const char *)*request.path : NULL, *made_path = NULL;
    bool is_followed = path && path != preload_world_path() && pause_warmth();

    if (is_followed)
        pause_event();
    const char *own = is_followed ? pid_own_file(path) : NULL;
    char own_path[own ? sizeof PID_OWN_FOLDER + strlen(own) : 1];
    if (own) {
        strcpy(stpcpy(own_path, PID_OWN_FOLDER), own);
        *request.path = (word)own_path;
    }
    int error = redirect(use, &request, places);
    if (!error && second) {
        made = read_request(USE_REPLACE, second + 1, argument + (second - letters));
        made_path = made.path ? (const char *)*made.path : NULL;
        error = redirect(USE_REPLACE, &made, places + 1);
    }
    if (error) {
        errno = error;
        return request.mode || strchr(letters, '*') ? 0 : -1;
    }
    /* A device's number is stored as a time, and statx may leave out what is not asked for. */
    if (use == USE_STATX && places->kind == PLACE_TREE)
        argument[3] |= STATX_MODE | STATX_MTIME;
    word result = call(next, number, argument);
    /* To a program that empties $TMPDIR, the run's folder looks empty while it has only trees. */
    if (use == USE_REMOVE && !second && (int)result < 0 && errno == ENOTEMPTY && preload_joined() &&
        place_is_session(places->name) && stored_discard(preload_joined(), preload_folder()))
        result = call(next, number, argument);
    if (is_followed) {
        keep_account(use, &request, path, result);
        keep_account(USE_REPLACE, &made, made_path, result);
    }
    bool is_open = !request.path || !*request.path || !*(const char *)*request.path;
    if (use == USE_READ_LINK && result > 0 && request.path)
        return disguise_link(request.folder, (const char *)*request.path, request.buffer, result);
    if (use == USE_STAT && (int)result == 0)
        disguise_stat(request.buffer, places, is_open ? request.folder : -1);
    if (use == USE_STATX && (int)result == 0)
        disguise_statx(request.buffer, places, is_open ? request.folder : -1);
    if (use == USE_STATFS && (int)result == 0)
        disguise_statfs(request.buffer, places, is_open ? request.folder : -1);
    return result;
}

#define SYSTEM(name, use, letters)
#define FILES(name, use, letters)                                                                  \
    EXPORT word wrap_##name(WORDS) __asm__(#name);                                                 \
    word wrap_##name(WORDS)                                                                        \
    {                                                                                              \
        static void *_Atomic next;                                                                 \
                                                                                                   \
        return forward(preload_next(&next, #name), -1, USE_##use, letters,                         \
                       (word[]){a, b, c, d, e, f});                                                \
    }
#include "shims/loader/preload/files.def"
#undef FILES
#undef SYSTEM

/* libuv, and so Node.js, asks for statx this way. */
EXPORT word wrap_syscall(long number, WORDS) __asm__("syscall");
word wrap_syscall(long number, WORDS)
{
#define FILES(name, use, letters)
#define SYSTEM(name, use, letters)                                                                 \
    if (number == SYS_##name)                                                                      \
        return forward(NULL, number, USE_##use, letters, (word[]){a, b, c, d, e, f});
#include "shims/loader/preload/files.def"
    return system_call(number, a, b, c, d, e, f);
}
