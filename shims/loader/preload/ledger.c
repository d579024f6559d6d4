/* The account of files, which every process of a run keeps together. */
#include "shims/loader/preload/ledger.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "shims/loader/preload/pause.h"
#include "shims/world/bare_call.h"
#include "shims/world/text.h"

enum { CHANGES = LEDGER_WRITES | LEDGER_APPENDS | LEDGER_MAKES | LEDGER_REMOVES };

/* Copies the path's last name, and returns its FNV-1a hash, which is never 0. */
static uint32_t take_name(const char *path, char name[WARMTH_NAME])
{
    const char *end = path + strlen(path);
    uint32_t hash = 0x811c9dc5;
    size_t length = 0;

    while (end > path && end[-1] == '/')
        end--;
    const char *slash = memrchr(path, '/', end - path);
    for (const char *letter = slash ? slash + 1 : path; letter < end; letter++) {
        hash = (hash ^ (uint8_t)*letter) * 0x01000193;
        if (length < WARMTH_NAME - 1)
            name[length++] = *letter;
    }
    name[length] = '\0';
    return hash ?: 1;
}

/* Its entry, or the empty one that it would take; NULL if there is no room. */
static struct warmth_look *find_look(struct warmth *warmth, uint32_t hash)
{
    enum { MOST_PROBES = 256 };

    for (uint32_t probe = 0; probe < MOST_PROBES; probe++) {
        struct warmth_look *look = &warmth->looks[(hash + probe) % WARMTH_LOOKS];

        if (!look->hash || look->hash == hash)
            return look;
    }
    return NULL;
}

static struct warmth_change *find_change(struct warmth *warmth, uint32_t hash)
{
    for (unsigned i = 0; i < warmth->change_count && i < WARMTH_CHANGES; i++)
        if (warmth->changes[i].hash == hash)
            return &warmth->changes[i];
    return NULL;
}

static void add_look(struct warmth *warmth, uint32_t hash)
{
    struct warmth_look *look;

    while ((look = find_look(warmth, hash)) && look->hash != hash)
        if (atomic_compare_exchange_strong(&look->hash, &(uint32_t){0}, hash))
            look->event = warmth->events;
    if (!look)
        pause_doubt(warmth, WARMTH_MANY_FILES, warmth->events, NULL);
}

static void add_change(struct warmth *warmth, uint32_t hash, const char *name, unsigned uses)
{
    struct warmth_change *change = find_change(warmth, hash);

    if (change) {
        change->only_appends &= uses == LEDGER_APPENDS;
        /* Python's tempfile tries a folder this way. */
        if (change->is_new && uses & LEDGER_REMOVES)
            change->hash = 0;
        return;
    }
    unsigned index = warmth->change_count++;
    if (index >= WARMTH_CHANGES) {
        pause_doubt(warmth, WARMTH_MANY_FILES, warmth->changes[0].event, NULL);
        return;
    }
    change = &warmth->changes[index];
    change->event = warmth->events;
    change->is_new = uses & LEDGER_MAKES;
    change->only_appends = uses == LEDGER_APPENDS;
    strcpy(change->name, name);
    change->hash = hash;
}

static void check_in_copy(struct warmth *warmth, uint32_t hash, const char *name, unsigned uses)
{
    const struct warmth_change *change = find_change(warmth, hash);
    const struct warmth_look *look = uses & CHANGES ? find_look(warmth, hash) : NULL;

    if (change && !(change->only_appends && uses == LEDGER_APPENDS))
        pause_doubt(warmth, WARMTH_FILE, change->event, name);
    else if (look && look->hash)
        pause_doubt(warmth, WARMTH_FILE, look->event, name);
}

/* An interpreter reads its environment as it starts, so a copy cannot give it the case's own. */
static bool names_variable(int descriptor)
{
    enum { LARGEST_SCRIPT = 1 << 20 };
    struct stat status = {0};

    if (BARE(newfstatat, descriptor, "", &status, AT_EMPTY_PATH) || !S_ISREG(status.st_mode) ||
        status.st_size > LARGEST_SCRIPT)
        return false;
    long text = BARE(mmap, NULL, status.st_size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (text < 0)
        return false;
    bool is_named = warmth_names_variable((const char *)text, status.st_size);
    BARE(munmap, text, status.st_size);
    return is_named;
}

void ledger_enter(const char *path, unsigned uses, int opened)
{
    struct warmth *warmth = pause_warmth();
    char name[WARMTH_NAME];

    if (!warmth || starts_with(path, "/proc/") || starts_with(path, "/sys/") ||
        (starts_with(path, "/dev/") && !starts_with(path, "/dev/shm/")))
        return;
    uint32_t hash = take_name(path, name);
    if (opened >= 0 && names_variable(opened))
        pause_doubt(warmth, WARMTH_VARIABLE, 0, name);
    /* A program runs the same with its byte code as without. */
    if (strstr(path, "__pycache__"))
        return;
    if (warmth->state == WARMTH_COPIED) {
        check_in_copy(warmth, hash, name, uses);
        return;
    }
    if (uses & (LEDGER_LOOKS | LEDGER_MAKES | LEDGER_REMOVES))
        add_look(warmth, hash);
    if (uses & CHANGES)
        add_change(warmth, hash, name, uses);
}

void ledger_settle(struct warmth *warmth)
{
    for (unsigned i = 0; i < warmth->change_count && i < WARMTH_CHANGES; i++) {
        const struct warmth_change *change = &warmth->changes[i];
        const struct warmth_look *look = change->hash ? find_look(warmth, change->hash) : NULL;

        if (look && look->hash)
            pause_doubt(warmth, WARMTH_FILE, look->event, change->name);
    }
}
