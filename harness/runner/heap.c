/* Reads a paused command's memory through /proc, and knows two kinds of thing in it. */
#include "harness/runner/heap.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

/* In 32-bit words. An id is judged by the margins around it. */
enum { WINDOW = 1 << 18, MARGIN = 16 };

#define HOLDER(type, member, id) ((const type *)((const char *)(id)-offsetof(type, member)))

/* Only some kinds of mutex look at their owner, but all of these record it. */
static gboolean is_mutex_owner(const guint32 *id)
{
    const pthread_mutex_t *mutex = HOLDER(pthread_mutex_t, __data.__owner, id);
    int kind = mutex->__data.__kind & 0xff;

    return (mutex->__data.__lock == 1 || mutex->__data.__lock == 2) &&
           mutex->__data.__nusers == 1 && !mutex->__data.__list.__next &&
           (kind == PTHREAD_MUTEX_RECURSIVE || kind == PTHREAD_MUTEX_ERRORCHECK);
}

static gboolean is_writer(const guint32 *id)
{
    enum { WRITE_PHASE_AND_LOCKED = 3 };
    const pthread_rwlock_t *lock = HOLDER(pthread_rwlock_t, __data.__cur_writer, id);

    return lock->__data.__readers == WRITE_PHASE_AND_LOCKED && lock->__data.__writers_futex == 1 &&
           !lock->__data.__pad3 && !lock->__data.__pad4;
}

/* An int of Python's is its count of references, its type, its size and its digits. In a freed one,
 * a pointer has replaced the count. */
static gboolean is_python_int(const struct warmth *warmth, const guint32 *id)
{
    const guint64 *object = (const guint64 *)id - 3;

    return object[1] == warmth->python_int && object[0] <= G_MAXUINT32;
}

/* All of these lie at multiples of eight bytes. */
static gboolean search(struct warmth *warmth, const guint32 *words, size_t count, guint64 address)
{
    for (const guint32 *id = words; id < words + count; id += 2) {
        if (*id != (guint32)warmth->command)
            continue;
        warmth->lends_pid |= warmth->python_pid && is_python_int(warmth, id);
        if (!is_mutex_owner(id) && !is_writer(id))
            continue;
        if (warmth->owner_count == WARMTH_OWNERS)
            return FALSE;
        warmth->owners[warmth->owner_count++] = address + (id - words) * sizeof *id;
    }
    return TRUE;
}

static gboolean search_range(struct warmth *warmth, int memory, guint64 at, guint64 end)
{
    g_autofree guint32 *room = g_new0(guint32, MARGIN + WINDOW + MARGIN);
    guint32 *words = room + MARGIN;

    for (; at < end; at += WINDOW * sizeof *words) {
        size_t size = MIN(end - at, (WINDOW + MARGIN) * sizeof *words);

        if (pread(memory, words, size, (off_t)at) != (ssize_t)size ||
            !search(warmth, words, MIN(size / sizeof *words, WINDOW), at))
            return FALSE;
        memcpy(room, words + WINDOW - MARGIN, MARGIN * sizeof *words);
    }
    return TRUE;
}

gboolean heap_find_id(struct warmth *warmth, GStrv maps)
{
    const guint64 most = G_GUINT64_CONSTANT(16) << 30;
    g_autofree char *path = g_strdup_printf("/proc/%d/mem", warmth->command);
    int memory = open(path, O_RDONLY | O_CLOEXEC);
    gboolean is_read = *maps != NULL;

    for (char **line = maps; is_read && *line; line++) {
        char *rest;
        guint64 start = g_ascii_strtoull(*line, &rest, 16);
        guint64 end = *rest ? g_ascii_strtoull(rest + 1, &rest, 16) : start;

        if (g_str_has_prefix(rest, " rw-p"))
            is_read = end - start <= most && search_range(warmth, memory, start, end);
    }
    if (memory >= 0)
        close(memory);
    return is_read;
}
