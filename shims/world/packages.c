/* Goes by the path alone, since the file may be gone by the time that a finding is worded. */
#include "shims/world/packages.h"

#include <string.h>

/* Inductor names what it generates by a hash: "c" and 51 digits of base 32. */
static bool is_inductors(const char *path)
{
    enum { LENGTH = 52 };
    const char *name = strrchr(path, '/');

    return name && name[1] == 'c' &&
           strspn(name + 1, "abcdefghijklmnopqrstuvwxyz234567") == LENGTH &&
           strcmp(name + 1 + LENGTH, ".py") == 0;
}

bool packages_hold(const char *path)
{
    static const char *const parts[] = {
        "<frozen ",      "/site-packages/", "/dist-packages/",
        "/lib/python3.", "/lib64/python3.", "/lib/gpufault/python/",
    };

    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (strstr(path, parts[i]))
            return true;
    return is_inductors(path);
}
