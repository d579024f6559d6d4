#include "base/file.h"
#include "base/why.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

devcap_status path_format(char *path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path, PATH_MAX, format, arguments);
    va_end(arguments);
    if (length >= PATH_MAX)
        return fail(DEVCAP_IO_ERROR, "the path is too long: %.200s...", path);
    return DEVCAP_OK;
}

static devcap_status read_all(int descriptor, const char *path, size_t limit, char **bytes,
                              size_t *size)
{
    struct stat info;
    if (fstat(descriptor, &info) != 0 || !S_ISREG(info.st_mode))
        return fail(DEVCAP_NOT_FOUND, "%s: not a regular file", path);
    size_t expected = info.st_size;
    if (expected > limit << 20)
        return fail(DEVCAP_INVALID, "%s: larger than the limit of %zu MiB", path, limit);
    char *buffer = malloc(expected + 1);
    if (!buffer)
        return fail_memory();
    ssize_t got = 0;
    for (*size = 0; *size < expected; *size += got)
        if ((got = TEMP_FAILURE_RETRY(read(descriptor, buffer + *size, expected - *size))) <= 0)
            break;
    if (got < 0) {
        free(buffer);
        return fail(DEVCAP_IO_ERROR, "%s: %m", path);
    }
    buffer[*size] = '\0';
    *bytes = buffer;
    return DEVCAP_OK;
}

devcap_status file_read(const char *path, size_t limit, char **bytes, size_t *size)
{
    *bytes = NULL;
    /* Opening a FIFO would otherwise wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0 && (errno == ENOENT || errno == ENOTDIR))
        return fail(DEVCAP_NOT_FOUND, "%s: %m", path);
    if (descriptor < 0)
        return fail(DEVCAP_IO_ERROR, "%s: %m", path);
    devcap_status status = read_all(descriptor, path, limit, bytes, size);
    close(descriptor);
    return status;
}

/* Any failure shows when the file is created. */
static void make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
}

devcap_status replacement_begin(struct replacement *file, const char *path)
{
    static unsigned counter;
    const char *slash = strrchr(path, '/');
    *file = (struct replacement){.path = path};
    /* mkstemp() would ignore the umask, and a cache may be shared. */
    do {
        if (path_format(file->temporary, "%.*s.devcap-%d-%u.tmp",
                        slash ? (int)(slash + 1 - path) : 0, path, getpid(),
                        __atomic_fetch_add(&counter, 1, __ATOMIC_RELAXED)) != DEVCAP_OK)
            return DEVCAP_IO_ERROR;
        make_parents(file->temporary);
        file->descriptor = open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    } while (file->descriptor < 0 && errno == EEXIST);
    if (file->descriptor < 0)
        return fail(DEVCAP_IO_ERROR, "cannot write %s: %m", path);
    struct stat old;
    if (stat(path, &old) == 0) {
        /* Only root may give a file away, and for others it is no loss. */
        (void)!fchown(file->descriptor, old.st_uid, old.st_gid);
        fchmod(file->descriptor, old.st_mode & 0777);
    }
    return DEVCAP_OK;
}

bool replacement_write(struct replacement *file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size && !file->error;) {
        ssize_t written =
            TEMP_FAILURE_RETRY(write(file->descriptor, (const char *)bytes + done, size - done));
        if (written < 0)
            file->error = errno;
        done += written;
    }
    return !file->error;
}

devcap_status replacement_commit(struct replacement *file, bool durable)
{
    if (!file->error && durable && fsync(file->descriptor) != 0)
        file->error = errno;
    if (close(file->descriptor) != 0 && !file->error)
        file->error = errno;
    if (!file->error && rename(file->temporary, file->path) != 0)
        file->error = errno;
    if (!file->error)
        return DEVCAP_OK;
    unlink(file->temporary);
    errno = file->error;
    return fail(DEVCAP_IO_ERROR, "cannot write %s: %m", file->path);
}

void replacement_abandon(struct replacement *file)
{
    close(file->descriptor);
    unlink(file->temporary);
}
