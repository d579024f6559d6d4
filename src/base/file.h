/* Whole files, read at once and replaced atomically. */
#pragma once

#include <devcap/devcap.h>

#include <limits.h>

/* Formats a path into PATH_MAX bytes. */
devcap_status path_format(char *path, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The contents of a regular file, with a NUL after them; free() them. DEVCAP_NOT_FOUND if there is
 * no such file, and DEVCAP_INVALID past `limit` MiB. */
devcap_status file_read(const char *path, size_t limit, char **bytes, size_t *size);

/* A temporary file beside `path`, which takes its place and its permissions. */
struct replacement {
    const char *path;
    char temporary[PATH_MAX];
    int descriptor;
    int error; /* the first errno */
};

/* Creates missing folders too. After a success, call replacement_commit() or _abandon(). */
devcap_status replacement_begin(struct replacement *file, const char *path);
bool replacement_write(struct replacement *file, const void *bytes, size_t size);
/* With `durable`, the data is on the disk before the old file goes. */
devcap_status replacement_commit(struct replacement *file, bool durable);
void replacement_abandon(struct replacement *file);
