/* Opens and resets the world, and keeps its rules and notes. */
#include "shims/world/world.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct world *world_open(const char *path)
{
    struct stat status;
    int fd = open(path, O_RDWR | O_CLOEXEC);

    if (fd < 0)
        return NULL;
    if (fstat(fd, &status) != 0 || status.st_size != sizeof(struct world)) {
        close(fd);
        errno = EINVAL;
        return NULL;
    }
    struct world *world = mmap(NULL, sizeof *world, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    close(fd);
    return world == MAP_FAILED ? NULL : world;
}

/* Sets or clears each current rule's bit in the functions that it names. */
static void arm_rules(struct world *world, bool armed)
{
    for (unsigned r = 0; r < world->faults.rule_count && r < WORLD_MAX_RULES; r++) {
        const uint8_t *named = world->faults.rules[r].functions;

        for (unsigned byte = 0; byte < sizeof world->faults.rules[r].functions; byte++) {
            for (unsigned bits = named[byte]; bits; bits &= bits - 1) {
                uint32_t *rules = &world->functions[byte * 8 + __builtin_ctz(bits)].rules;
                *rules = armed ? *rules | 1U << r : 0;
            }
        }
    }
}

static void copy_faults(struct world *world, const struct world_faults *faults)
{
    memcpy(&world->faults, faults,
           offsetof(struct world_faults, rules) + faults->rule_count * sizeof faults->rules[0]);
    for (unsigned r = 0; r < faults->rule_count; r++)
        atomic_init(&world->rule_matches[r], 0);
    atomic_init(&world->rules_fired, 0);
    arm_rules(world, true);
}

void world_reset(struct world *world, const struct world_machine *machine,
                 const struct world_faults *faults)
{
    /* A new file is all zeros: leaving its pages untouched shortens `gpufault run`. */
    if (world->magic) {
        if (world->note_count)
            memset(world->notes, 0, sizeof world->notes);
        memset(world->functions, 0, sizeof world->functions);
        world->fault_stack[0] = world->crash_stack[0] = '\0';
        memset(world, 0, offsetof(struct world, recording));
    }
    world->magic = WORLD_MAGIC;
    world->size = sizeof *world;
    memcpy(&world->machine, machine,
           offsetof(struct world_machine, devices) +
               machine->device_count * sizeof machine->devices[0]);
    copy_faults(world, faults);
}

void world_set_faults(struct world *world, const struct world_faults *faults)
{
    world_note_unfired(world);
    arm_rules(world, false);
    copy_faults(world, faults);
}

void world_note_unfired(struct world *world)
{
    for (unsigned r = 0; r < world->faults.rule_count && r < WORLD_MAX_RULES; r++)
        if (!(world->rules_fired & 1U << r))
            world_note(world, WORLD_NOTE_UNFIRED_RULE, world->faults.rules[r].text);
}

void world_note(struct world *world, enum world_note_kind kind, const char *text)
{
    /* Each kind has room of its own: sixteen notes hold three of each of the five kinds. */
    enum { MOST_OF_A_KIND = WORLD_MAX_NOTES / (WORLD_NOTE_ERROR + 1) };
    size_t length = strnlen(text, sizeof world->notes[0].text - 1);
    unsigned of_kind = 0;

    for (unsigned i = 0; i < WORLD_MAX_NOTES; i++) {
        const struct world_note *note = &world->notes[i];

        if (!note->written || note->kind != kind)
            continue;
        if (++of_kind == MOST_OF_A_KIND ||
            (!memcmp(note->text, text, length) && !note->text[length]))
            return;
    }
    unsigned index = atomic_fetch_add(&world->note_count, 1);
    if (index >= WORLD_MAX_NOTES) {
        world->note_count = WORLD_MAX_NOTES;
        return;
    }
    world->notes[index].kind = kind;
    memcpy(world->notes[index].text, text, length);
    world->notes[index].written = 1;
}
