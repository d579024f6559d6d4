/* What a Python program's own library might do wrong. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

void PyGILState_Ensure(void);
void Py_DecRef(void *object);
char *PyGILState_GetThisThreadState(void);

int overruns(void)
{
    volatile char *block = malloc(4);

    return block[8]; /* NOLINT(clang-analyzer-core.uninitialized.UndefReturn) */
}

void misleads_python(void)
{
    Py_DecRef((void *)8);
}

/* Every version keeps the way to its frames within the first words of a thread's state. */
void spoils_frames(void)
{
    memset(PyGILState_GetThisThreadState() + 24, 0x10, 56);
    abort();
}

static pthread_barrier_t barrier;

static void *hold_lock(void *unused)
{
    PyGILState_Ensure();
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

/* Another thread has the interpreter's lock during the call, and keeps it. */
void calls_while_locked(int (*get_count)(int *))
{
    pthread_t thread;
    int count;

    pthread_barrier_init(&barrier, NULL, 2);
    pthread_create(&thread, NULL, hold_lock, NULL);
    pthread_barrier_wait(&barrier);
    get_count(&count);
    abort();
}
