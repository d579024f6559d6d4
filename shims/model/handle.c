/* A pool of equal cells. The one freed longest ago is reused first. */
#include "shims/model/handle.h"

#include <stdlib.h>
#include <string.h>

enum { CELLS_AT_ONCE = 256 };

struct cell {
    union {
        struct handle handle;
        char bytes[HANDLE_MAX_SIZE];
    };
    struct cell *next;
};

static struct cell *first_free, *last_free;
static uint32_t last_id;

void handle_free(void *object)
{
    struct cell *cell = object;

    cell->handle.kind = 0;
    cell->next = NULL;
    *(first_free ? &last_free->next : &first_free) = cell;
    last_free = cell;
}

void *handle_new(enum handle_kind kind)
{
    /* Each block's first cell links the blocks, so that leak checkers can reach them. */
    static struct cell *blocks;

    if (!first_free) {
        struct cell *block = malloc(CELLS_AT_ONCE * sizeof *block);

        if (!block)
            return NULL;
        block->next = blocks;
        blocks = block;
        for (int i = 1; i < CELLS_AT_ONCE; i++)
            handle_free(&block[i]);
    }
    struct cell *cell = first_free;
    first_free = cell->next;
    memset(cell, 0, sizeof *cell);
    cell->handle = (struct handle){kind, ++last_id};
    return cell;
}
