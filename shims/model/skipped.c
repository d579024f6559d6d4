/* Tracks the spans of memory that no skipped kernel can have been meant to write. */
#include "shims/model/skipped.h"

#include <stdio.h>
#include <string.h>

#include "shims/model/process.h"

static uint64_t launches;
static char last_kernel[160];

void skipped_launch(const char *kernel)
{
    launches++;
    *stpncpy(last_kernel, kernel, sizeof last_kernel - 1) = '\0';
}

void skipped_mark(struct allocation *allocation, size_t offset, size_t size, bool known)
{
    struct span new = {offset, offset + size}, *room = NULL;

    if (allocation->launches != launches)
        memset(allocation->known, 0, sizeof allocation->known);
    allocation->launches = launches;
    for (struct span *old = allocation->known; old < allocation->known + ALLOCATION_KNOWN_SPANS;
         old++) {
        if (known && old->end && old->start <= new.end &&new.start <= old->end) {
            new.start = old->start < new.start ? old->start : new.start;
            new.end = old->end > new.end ? old->end : new.end;
            *old = (struct span){0};
        } else if (!known && old->start < new.end &&new.start < old->end) {
            *old = (struct span){0};
        }
        room = old->end ? room : old;
    }
    if (known)
        *(room ?: &allocation->known[allocation->next_span++ % ALLOCATION_KNOWN_SPANS]) = new;
}

bool skipped_is_known(const struct allocation *allocation, size_t offset, size_t size)
{
    if (memory_is_on_host(allocation->info.kind))
        return true;
    for (int i = 0; allocation->launches == launches && i < ALLOCATION_KNOWN_SPANS; i++)
        if (allocation->known[i].start <= offset && offset + size <= allocation->known[i].end)
            return true;
    return false;
}

void skipped_report(const char *what)
{
    static bool reported;
    char text[sizeof this_world->notes[0].text];

    if (reported)
        return;
    reported = true;
    snprintf(text, sizeof text, "%s after kernel %s was skipped, so its contents mean nothing",
             what, last_kernel);
    world_note(this_world, WORLD_NOTE_SKIPPED_KERNEL, text);
}
