/* The worker for cases without Python. */
#include <unistd.h>

#include "harness/worker/worker.h"

/* _Fork() runs no handlers of pthread_atfork(). A library that is loaded after the fork would see
 * none either, and the worker has only one thread. */
int main(void)
{
    worker_start();
    while (worker_serve() == WORKER_FORK)
        worker_forked(_Fork());
    _exit(1);
}
