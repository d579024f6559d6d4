/* Passes the paths that libc's file functions get through preload_path(). The prototypes are our
 * own, since libc's differ between its versions and forbid the NULL that some programs pass. */
#include "shims/loader/preload/preload.h"

typedef uintptr_t word;

/* Both ABIs pass a variadic mode as they pass a named one. */
#define WRAP(name, parameters, arguments)                                                          \
    EXPORT word wrap_##name parameters __asm__(#name);                                             \
    word wrap_##name parameters                                                                    \
    {                                                                                              \
        static void *_Atomic next;                                                                 \
        char room[PRELOAD_PATH];                                                                   \
                                                                                                   \
        path = preload_path(path, room);                                                           \
        return ((word(*) parameters)preload_next(&next, #name))arguments;                          \
    }
#define PATH_FIRST(name) WRAP(name, (const char *path, word a, word b), (path, a, b))
#define PATH_SECOND(name)                                                                          \
    WRAP(name, (word a, const char *path, word b, word c, word d), (a, path, b, c, d))

// clang-format off
PATH_FIRST(open) PATH_FIRST(open64) PATH_FIRST(__open_2) PATH_FIRST(__open64_2)
PATH_FIRST(fopen) PATH_FIRST(fopen64)
PATH_FIRST(stat) PATH_FIRST(stat64) PATH_FIRST(lstat) PATH_FIRST(lstat64)
PATH_FIRST(access) PATH_FIRST(eaccess) PATH_FIRST(euidaccess)
PATH_SECOND(openat) PATH_SECOND(openat64) PATH_SECOND(faccessat)
PATH_SECOND(fstatat) PATH_SECOND(fstatat64) PATH_SECOND(statx)
PATH_SECOND(__xstat) PATH_SECOND(__xstat64) PATH_SECOND(__lxstat) PATH_SECOND(__lxstat64)
