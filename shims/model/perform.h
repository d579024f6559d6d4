/* A piece of work on a stream, as work.c describes it. It is for the model itself. */
#pragma once

#include "shims/model/advice.h"
#include "shims/model/effect.h"
#include "shims/model/event.h"
#include "shims/model/launch.h"
#include "shims/model/memory.h"
#include "shims/model/transfer.h"

enum work_kind {
    WORK_COPY,
    WORK_FILL,
    WORK_ALLOCATE,
    WORK_FREE,
    WORK_PREFETCH,
    WORK_ATTACH,
    WORK_LAUNCH,
    WORK_ROUTINE,
    WORK_CALL,
    WORK_CALL_BACK,
    WORK_RECORD,
    WORK_WAIT
};

/* All that is needed to do it later, too. */
struct work {
    enum work_kind kind;
    union {
        struct transfer_copy copy;
        struct transfer_fill fill;
        struct {
            void **pointer; /* the caller's, so this cannot be put off */
            size_t size;
            struct pool *pool; /* or NULL */
        } allocation;
        struct {
            void *address;
            size_t size;
            struct mem_location location;
        } range;
        struct {
            const char *name;
            const struct symbol *symbol;
            const struct launch *launch; /* NULL in a lasting copy */
        } kernel;
        struct {
            const char *name;
            struct effect effect;
            struct job *job; /* or NULL */
        } routine;
        struct {
            void (*function)(void *);
            void (*callback)(const struct stream *, int, void *);
            void *data;
        } call;
        struct event *event;
    };
    bool is_claimed; /* see compute.h */
};

/* Does it now, and returns an enum status. It needs an admitted context, and must not have the
 * process lock. */
int work_perform(const struct work *work, const struct stream *stream, struct context *context);

/* Whether the environment makes each launch wait for its kernel. */
bool work_launches_block(enum world_vendor vendor);

/* A copy that outlasts the call, with its own copy of a kernel's name or an effect's data. NULL
 * without memory. */
struct work *work_keep(const struct work *work);
void work_drop(struct work *kept);
