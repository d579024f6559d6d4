/* Asks for the device count from threads and a child until a file exists. Prints each answer that
 * it met: the error, and the count. */
#include <cuda_runtime_api.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 2, ERRORS = 1000, COUNTS = 16 };

static atomic_bool met[ERRORS][COUNTS];

static void *ask(void *stop)
{
    do {
        for (int i = 0; i < 100; i++) {
            int count = 0, error = cudaGetDeviceCount(&count);

            met[(unsigned)error % ERRORS][(unsigned)count % COUNTS] = 1;
        }
    } while (access(stop, F_OK) != 0);
    return NULL;
}

int main(int argc, char **argv)
{
    pthread_t threads[THREADS];
    pid_t child = fork();
    int status = 0;

    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, ask, argv[argc - 1]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (int error = 0; error < ERRORS; error++)
        for (int count = 0; count < COUNTS; count++)
            if (met[error][count])
                printf("%d %d\n", error, count);
    return child < 0 || (child && (waitpid(child, &status, 0) != child || status));
}
