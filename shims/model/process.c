/* Keeps the process lock, and each thread's state. */
#include "shims/model/process.h"

#include <pthread.h>

#include "shims/model/claim.h"

__thread struct thread this_thread;
__thread struct claim this_claim;

PROCESS_HOT static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void process_lock(void)
{
    pthread_mutex_lock(&lock);
}

void process_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

void process_unlock_scope(const int *unused)
{
    (void)unused;
    process_unlock();
}

static void after_fork_in_child(void)
{
    /* The lock knows its owner by a thread id that the child does not have, so it refuses this.
     * ThreadSanitizer must see it all the same. */
    process_unlock();
    lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
}

__attribute__((constructor)) static void start(void)
{
    pthread_atfork(process_lock, process_unlock, after_fork_in_child);
}
