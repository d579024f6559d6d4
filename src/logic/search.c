#include "logic/search.h"
#include "base/array.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static int compare_names(const FTSENT **left, const FTSENT **right)
{
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

static devcap_status visit(struct paths *paths, const FTSENT *entry)
{
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
        errno = entry->fts_errno;
        return fail(DEVCAP_IO_ERROR, "%s: %m", entry->fts_path);
    }
    const char *extension = strrchr(entry->fts_name, '.');
    if (entry->fts_info == FTS_D || entry->fts_info == FTS_DP || !extension ||
        strcasecmp(extension, ".yaml") != 0)
        return DEVCAP_OK;
    char **items = array_grow(paths->items, paths->count, &paths->capacity, sizeof *items);
    paths->items = items ? items : paths->items;
    if (!items || !(items[paths->count] = strdup(entry->fts_path)))
        return fail_memory();
    paths->count++;
    return DEVCAP_OK;
}

devcap_status paths_search(struct paths *paths, const char *root, const char *excluded)
{
    struct stat shunned;
    const bool excludes = excluded && stat(excluded, &shunned) == 0;
    *paths = (struct paths){0};
    FTS *walk = fts_open((char *[]){(char *)root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR,
                         compare_names);
    if (!walk)
        return fail(DEVCAP_IO_ERROR, "`%s`: %m", root);
    devcap_status status = DEVCAP_OK;
    while (status == DEVCAP_OK) {
        errno = 0;
        FTSENT *entry = fts_read(walk);
        if (!entry) {
            status = errno ? fail(DEVCAP_IO_ERROR, "%s: %m", root) : DEVCAP_OK;
            break;
        }
        if (excludes && entry->fts_info == FTS_D && entry->fts_level > 0 &&
            entry->fts_statp->st_ino == shunned.st_ino &&
            entry->fts_statp->st_dev == shunned.st_dev)
            fts_set(walk, entry, FTS_SKIP);
        status = visit(paths, entry);
    }
    fts_close(walk);
    return status;
}

void paths_free(struct paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i]);
    free(paths->items);
}
