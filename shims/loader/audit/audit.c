/* The LD_AUDIT module: sends the dynamic loader to the fakes, however a program asks for the real
 * libraries, and makes absent ones absent. */
#include "shims/loader/audit/audit.h"

#include <string.h>

#include "shims/world/layout.h"

#define EXPORT __attribute__((visibility("default")))
#define CORE "libgpufault-core.so"

struct world *audit_world;
struct object audit_preload;

static char folder[LAYOUT_MAX_FOLDER + 1];
static bool started;

/* The fake that the last search chose. The loader goes on calling it by the name that it tried. */
static const struct library *chosen;
static char chosen_path[LAYOUT_MAX_FOLDER + 300];

__attribute__((constructor)) static void start(int count, char **arguments, char **environment)
{
    (void)count;
    bare_arguments = arguments;
    bare_environment = environment;
}

EXPORT unsigned la_version(unsigned version)
{
    const char *path = bare_getenv(WORLD_VARIABLE);
    size_t size;

    audit_world = path ? bare_map(path, true, &size) : NULL;
    if (!audit_world || size != sizeof *audit_world || strlen(path) < strlen(LAYOUT_WORLD))
        return 0;
    size = strlen(path) - strlen(LAYOUT_WORLD);
    bare_join(folder, size < sizeof folder ? size + 1 : sizeof folder, path, NULL);
    audit_world->audit_check_ins++;
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

static const char *file_name(const char *path)
{
    for (const char *at = path; *at; at++)
        if (*at == '/')
            path = at + 1;
    return path;
}

static char *absent(const char *name)
{
    return bare_join(chosen_path, sizeof chosen_path, folder, LAYOUT_ABSENT "/", name, NULL);
}

static char *installed(const char *file)
{
    return bare_join(chosen_path, sizeof chosen_path, folder, LAYOUT_INSTALL "/", file, NULL);
}

static bool is_present(const struct library *library)
{
    return identify_present(library, &audit_world->machine, &audit_world->faults);
}

static char *choose(const struct library *library)
{
    chosen = is_present(library) ? library : NULL;
    return chosen ? installed(library->file) : absent(library->soname);
}

/* A name that the loader is about to search for. An absent library is left to the search, in which
 * every file fails, so that the error is worded as usual. */
static char *route_name(const char *name)
{
    const struct library *library = identify_name(name);

    if (strcmp(name, CORE) == 0)
        return installed(CORE);
    if (library && is_present(library) && !identify_missing(name, &audit_world->faults))
        return choose(library);
    return (char *)name;
}

/* A file that the loader is about to try. */
static char *route_file(const char *path, bool is_last_resort)
{
    const char *name = file_name(path);
    const struct library *library = identify_name(name);
    bool missing = identify_missing(name, &audit_world->faults);
    struct elf elf;

    /* --cudart and --hip outrank whichever version a development link leads to. */
    const struct library *bare = identify_unversioned(name, &audit_world->machine);
    if (bare && (bare->api == API_HIP ? audit_world->machine.hip : audit_world->machine.cudart))
        library = bare;
    if (!library && !missing && strcmp(name, "libc.so.6") != 0 && bare_open_elf(&elf, path)) {
        const char *soname = elf_dynamic_text(&elf, DT_SONAME, 0);

        library = identify_file(&elf);
        missing = soname && identify_missing(soname, &audit_world->faults);
        bare_close_elf(&elf);
    } else if (!library && is_last_resort) {
        library = bare;
    }
    return missing ? absent(name) : library ? choose(library) : (char *)path;
}

EXPORT char *la_objsearch(const char *name, uintptr_t *cookie, unsigned flag)
{
    (void)cookie;
    chosen = NULL;
    if (file_name(name) == name)
        return route_name(name);
    return route_file(name, flag == LA_SER_DEFAULT);
}

/* An older libcudart is noticed when it calls our libcuda. These others would go unseen. */
static void notice_real_library(const struct object *object)
{
    const char *name = file_name(object->name), *why = NULL;
    char text[2 * WORLD_TEXT];

    if (identify_file(&object->file))
        why = " was opened by dlmopen with a path, which the loader does not let us change";
    else if (strncmp(name, "libamdhip64", strlen("libamdhip64")) == 0)
        why = " is a real HIP runtime; only versions 5, 6 and 7 are faked";
    if (why)
        world_note(audit_world, WORLD_NOTE_REAL_RUNTIME,
                   bare_join(text, sizeof text, name, why, NULL));
}

static void reach_inner_runtime(const struct object *object)
{
    bool may_hold = identify_may_hold_runtime(&object->file);
    int major = may_hold ? identify_static_runtime(&object->file) : 0;

    if (major)
        redirect_static_runtime(object, major);
    else if (may_hold || strncmp(file_name(object->name), "libcupti", strlen("libcupti")) == 0)
        wrap_exports(object);
}

static bool is_part_of_glibc(const char *name)
{
    return strcmp(name, "libc.so.6") == 0 || strncmp(name, "ld-linux", strlen("ld-linux")) == 0 ||
           strncmp(name, "linux-vdso", strlen("linux-vdso")) == 0;
}

EXPORT unsigned la_objopen(struct link_map *map, Lmid_t space, uintptr_t *cookie)
{
    const struct library *library = chosen;
    const char *path = library ? chosen_path : *map->l_name ? map->l_name : "/proc/self/exe";
    struct object object = {.name = path, .base = map->l_addr};

    (void)space, (void)cookie;
    chosen = NULL;
    if (strcmp(file_name(path), file_name(LAYOUT_PRELOAD)) == 0) {
        audit_preload = object;
        audit_world->preload_check_ins++;
        return 0;
    }
    if (is_part_of_glibc(file_name(path)) || !bare_open_elf(&object.file, path))
        return 0;
    hide_symbols(&object, library);
    if (!library) {
        if (!started && *map->l_name)
            make_room_for_tls(&object);
        notice_real_library(&object);
        reach_inner_runtime(&object);
    }
    bare_close_elf(&object.file);
    return 0;
}

EXPORT void la_activity(uintptr_t *cookie, unsigned flag)
{
    (void)cookie;
    started |= flag == LA_ACT_CONSISTENT;
}
