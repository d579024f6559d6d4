/* What the files of the audit module share. The dynamic loader calls it under its own lock. */
#pragma once

#include <link.h>
#include <string.h>

#include "shims/loader/audit/bare.h"
#include "shims/world/identify.h"
#include "shims/world/layout.h"
#include "shims/world/presence.h"

#define EXPORT __attribute__((visibility("default")))

/* An object that the loader has mapped, and not yet relocated. */
struct object {
    const char *name;
    uintptr_t base;
    struct elf file;
};

extern struct world *audit_world;
extern char audit_folder[LAYOUT_MAX_FOLDER + 1];

/* The fake that the last search chose, if any. The loader goes on calling it by the name that it
 * tried. */
extern struct route {
    const struct fake *fake;
    char path[LAYOUT_MAX_FOLDER + 300], replaced[WORLD_PATH];
} route;

static inline const char *file_name(const char *path)
{
    for (const char *at = path; *at; at++)
        if (*at == '/')
            path = at + 1;
    return path;
}

static inline bool is_own(const char *name)
{
    return strncmp(name, LAYOUT_OWN, strlen(LAYOUT_OWN)) == 0;
}

static inline enum presence_answer presence(const struct fake *fake)
{
    return presence_of_library(fake->api, &audit_world->machine, world_faults(audit_world));
}

/* Where the preload is; `name` is NULL until it has loaded. */
extern struct object audit_preload;

/* Whether the file at `path`, called `name`, is not there for a search of the kind in `flag`. */
bool lacks_file(const char *path, const char *name, unsigned flag);

bool is_linked_with(const struct link_map *map, const char *name);

/* Whether `name` is a part of ROCm that has no stand-in, which `map` needs and does not call. */
bool is_linked_in_vain(const struct link_map *map, const char *name);

/* Whether `name` is ROCm SMI's, and `map` is linked with it and not plainly built for ROCm 7. */
bool may_need_older_copy(const struct link_map *map, const char *name);

/* Whether the copy at `path` is older than the fake and has all that `map` calls. Warns if so. */
bool keeps_older_copy(const struct link_map *map, const char *path);

/* Hides what missing:symbol names, and from a `fake` what the driver is too old for. */
void hide_symbols(const struct object *object, const struct fake *fake);

/* Makes each function of a statically linked CUDA runtime jump to the fake's. */
void redirect_static_runtime(const struct object *object, int major);

/* For other jumps. A function shorter than the jump will do if padding follows it. */
bool has_room_for_jump(const struct elf_symbols *symbols, const Elf64_Sym *function, size_t size);
bool write_code(unsigned char *at, const void *code, size_t size);

/* Has the reports of a sanitizer's runtime in this object, if there is one, recorded as crashes. */
void listen_to_sanitizer(const struct object *object);

/* Warns if this library, which was loaded after libc, is a runtime that had to come before it. */
void notice_late_sanitizer(const char *name);

/* The address of one of its exports, or NULL. */
void *find_in_preload(const char *name);

/* Sends a Python module's initialisation through the preload. */
void wrap_exports(const struct object *object);

/* Starts the program again, with more room, if this start-up library's static TLS will not fit. */
void make_room_for_tls(const struct object *object);
