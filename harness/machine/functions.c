/* Finds the functions that a name or a glob covers. */
#include <fnmatch.h>
#include <string.h>

#include "harness/machine/fields.h"
#include "harness/machine/machine.h"
#include "harness/machine/rule.h"

static gboolean is_glob(const char *pattern)
{
    return strpbrk(pattern, "*?[") != NULL;
}

static gboolean name_covers(const char *name, const struct api_function *function)
{
    size_t length = strlen(name);

    if (strncmp(function->name, name, length) != 0)
        return strcmp(function->plain_name, name) == 0;

    const char *rest = function->name + length;
    return !*rest || strcmp(rest, "_ptsz") == 0 || strcmp(rest, "_ptds") == 0 ||
           strcmp(function->plain_name, name) == 0;
}

static void add_matches(GArray *ids, const char *pattern, gboolean supplied)
{
    gboolean glob = is_glob(pattern);

    for (unsigned id = 0; id < FUNCTION_COUNT; id++) {
        struct api_function function = api_function(id);

        if (library_is_supplied(function.api) == supplied &&
            (glob ? !fnmatch(pattern, function.name, 0) || !fnmatch(pattern, function.plain_name, 0)
                  : name_covers(pattern, &function)))
            g_array_append_val(ids, id);
    }
}

gboolean functions_fail(const char *pattern, const char *what, const char *const *others,
                        GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();

    for (; others && *others; others++)
        g_ptr_array_add(known, (char *)*others);
    for (unsigned id = 0; id < FUNCTION_COUNT; id++)
        g_ptr_array_add(known, (char *)api_function(id).plain_name);
    g_ptr_array_add(known, NULL);
    if (is_glob(pattern))
        return fields_fail(error, "no function matches '%.200s'; did you mean '%s'?", pattern,
                           suggest_nearest(pattern, (const char *const *)known->pdata));
    return suggest_unknown(error, what, pattern, (const char *const *)known->pdata);
}

GArray *functions_match(const char *pattern, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(unsigned));

    /* So that a stored `cu*` means the same whichever libraries later get a stand-in. */
    add_matches(ids, pattern, TRUE);
    if (!ids->len)
        add_matches(ids, pattern, FALSE);
    if (!ids->len && error)
        functions_fail(pattern, "function", NULL, error);
    return ids->len ? g_steal_pointer(&ids) : NULL;
}
