/* The worker for cases without Python. */
#include <unistd.h>

#include "harness/worker/worker.h"

int main(void)
{
    worker_start();
    while (worker_serve() == WORKER_FORK)
        worker_forked(fork());
    _exit(1);
}
