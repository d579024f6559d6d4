/* Endless recursion on an error leaves no stack for the handler that would record it. */
#include "shims/loader/preload/spare.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "shims/loader/preload/fatal.h"
#include "shims/loader/preload/pause.h"
#include "shims/loader/preload/preload.h"
#include "shims/world/bare_call.h"

/* A thread's comes out of its own stack, so that must be large. */
enum { SPARE_SIZE = 64 << 10, LEAST_STACK = 16 * SPARE_SIZE };

static bool is_wanted(void)
{
    const struct world *world = preload_joined();

    return world && world->recording.stacks;
}

static void offer(void *spare)
{
    stack_t stack;

    if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = SPARE_SIZE}, NULL);
}

static void withdraw(void *spare)
{
    stack_t stack;

    if (sigaltstack(NULL, &stack) == 0 && stack.ss_sp == spare)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
}

void spare_stack_for_main(void)
{
    static char spare[SPARE_SIZE];

    if (is_wanted() && gettid() == BARE(getpid, 0))
        offer(spare);
}

struct start {
    void *(*routine)(void *), *argument;
};

static void *start_thread(void *data)
{
    struct start start = *(struct start *)data;
    char spare[SPARE_SIZE];
    void *result;

    free(data);
    offer(spare);
    pthread_cleanup_push(withdraw, spare);
    result = start.routine(start.argument);
    pthread_cleanup_pop(true);
    return result;
}

static size_t stack_size(const pthread_attr_t *attributes)
{
    pthread_attr_t usual;
    size_t size = 0;

    pthread_attr_init(&usual);
    pthread_attr_getstacksize(attributes ?: &usual, &size);
    pthread_attr_destroy(&usual);
    return size;
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*routine)(void *), void *argument)
{
    pause_before_thread(routine);
    bool gets_spare =
        !fatal_has_sanitizer() && is_wanted() && stack_size(attributes) >= LEAST_STACK;
    struct start *start = gets_spare ? malloc(sizeof *start) : NULL;

    if (start)
        *start = (struct start){routine, argument};
    int error =
        NEXT(pthread_create)(thread, attributes, start ? start_thread : routine, start ?: argument);
    if (error)
        free(start);
    return error;
}
