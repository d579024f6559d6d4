/* The LD_AUDIT module: joins the world, and looks at each object that the dynamic loader maps. */
#include "shims/loader/audit/audit.h"

#include <string.h>

#include "shims/loader/preload/resolve.h"

struct world *audit_world;
struct object audit_preload;

char audit_folder[LAYOUT_MAX_FOLDER + 1];

static bool started, has_libc;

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
    bare_join(audit_folder, size < sizeof audit_folder ? size + 1 : sizeof audit_folder, path,
              NULL);
    audit_world->audit_check_ins++;
    return version < LAV_CURRENT ? version : LAV_CURRENT;
}

static void tell_what_it_replaces(const struct object *object)
{
    Elf64_Shdr section;

    if (elf_section_named(&object->file, LAYOUT_REPLACED_SECTION, "", &section))
        bare_join((char *)(object->base + section.sh_addr), section.sh_size, route.replaced, NULL);
}

/* An older libcudart is noticed when it calls our libcuda. These others would go unseen. */
static void notice_real_library(const struct object *object)
{
    const char *name = file_name(object->name);
    const struct fake *fake = identify_file(&object->file), *like = library_named_like(name);
    char text[2 * WORLD_TEXT] = "", majors[64];

    if (fake && presence(fake) != PRESENCE_REAL && !library_comes_with_rocm(fake->api) &&
        !identify_stub(object->name, &object->file))
        bare_join(text, sizeof text, name,
                  " was opened by dlmopen with a path, which the loader does not let us change",
                  NULL);
    else if (like && like->api == API_HIP)
        bare_join(text, sizeof text, name, " is a real HIP runtime; only versions ",
                  library_majors(like->api, majors), " are faked", NULL);
    if (*text)
        world_note(audit_world, WORLD_NOTE_REAL_RUNTIME, text);
}

/* To a static CUDA runtime, and to the start of a Python module that the preload has to see. */
static void reach_inside(const struct object *object)
{
    bool may_hold = identify_may_hold_runtime(&object->file);
    int major = may_hold ? identify_static_runtime(&object->file) : 0;

    if (major)
        redirect_static_runtime(object, major);
    if ((may_hold && !major) || (audit_world->machine.compute && is_torch_module(object->name)))
        wrap_exports(object);
}

static bool is_part_of_glibc(const char *name)
{
    return strcmp(name, "libc.so.6") == 0 || strncmp(name, "ld-linux", strlen("ld-linux")) == 0 ||
           strncmp(name, "linux-vdso", strlen("linux-vdso")) == 0;
}

EXPORT unsigned la_objopen(struct link_map *map, Lmid_t space, uintptr_t *cookie)
{
    const struct fake *fake = route.fake;
    const char *path = fake ? route.path : *map->l_name ? map->l_name : "/proc/self/exe";
    struct object object = {.name = path, .base = map->l_addr};

    (void)space, (void)cookie;
    route.fake = NULL;
    if (strcmp(file_name(path), file_name(LAYOUT_PRELOAD)) == 0) {
        audit_preload = object;
        audit_world->preload_check_ins++;
        return 0;
    }
    if (has_libc)
        notice_late_sanitizer(file_name(path));
    has_libc |= strcmp(file_name(path), "libc.so.6") == 0;
    if (is_part_of_glibc(file_name(path)) || strstr(path, LAYOUT_AS_IT_IS) ||
        !bare_open_elf(&object.file, path))
        return 0;
    if (!is_own(file_name(path)))
        hide_symbols(&object, fake);
    if (fake) {
        tell_what_it_replaces(&object);
    } else {
        if (!started && *map->l_name)
            make_room_for_tls(&object);
        notice_real_library(&object);
        reach_inside(&object);
        if (!*map->l_name || strstr(file_name(path), "san"))
            listen_to_sanitizer(&object);
    }
    bare_close_elf(&object.file);
    return 0;
}

EXPORT void la_activity(uintptr_t *cookie, unsigned flag)
{
    (void)cookie;
    started |= flag == LA_ACT_CONSISTENT;
}
