/* Tracks the spans of memory that no skipped kernel can have been meant to write. */
#include "shims/model/skipped.h"

#include <stdio.h>
#include <string.h>

#include "shims/world/joined.h"

static uint64_t launches;
static char last_kernel[160];

void skipped_launch(const char *kernel)
{
    launches++;
    *stpncpy(last_kernel, kernel, sizeof last_kernel - 1) = '\0';
}

void skipped_mark(struct known *record, size_t offset, size_t size, bool known)
{
    struct span new = {offset, offset + size}, *room = NULL;

    if (record->launches != launches)
        memset(record->spans, 0, sizeof record->spans);
    record->launches = launches;
    for (struct span *old = record->spans; old < record->spans + KNOWN_SPANS; old++) {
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
        *(room ?: &record->spans[record->next_span++ % KNOWN_SPANS]) = new;
}

bool skipped_is_known(const struct known *record, size_t offset, size_t size)
{
    for (int i = 0; record->launches == launches && i < KNOWN_SPANS; i++)
        if (record->spans[i].start <= offset && offset + size <= record->spans[i].end)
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
