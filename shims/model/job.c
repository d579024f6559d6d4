/* Calls jobs through Python's public C API. A callback of ctypes would swallow a KeyboardInterrupt,
 * and could not be freed with its graph. */
#include "shims/model/job.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "shims/model/process.h"
#include "shims/world/interpreter.h"

struct job {
    void *function;
    unsigned references;
    struct job *next_ended;
};

static struct job *ended;
static atomic_size_t alive;
static atomic_bool is_stopped, is_retrying_one;

static void after_fork_in_child(void)
{
    is_retrying_one = false;
}

static void start(void)
{
    pthread_atfork(NULL, NULL, after_fork_in_child);
}

/* Needs the interpreter's lock. */
static int free_ended(void *unused)
{
    (void)unused;
    process_lock();
    struct job *job = ended;
    ended = NULL;
    process_unlock();
    for (struct job *next; job; job = next) {
        next = job->next_ended;
        python.Py_DecRef(job->function);
        free(job);
    }
    return 0;
}

struct job *job_new(void *function)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, start);
    struct job *job = interpreter_find() ? malloc(sizeof *job) : NULL;
    if (!job)
        return NULL;
    int state = python.PyGILState_Ensure();
    python.Py_IncRef(function);
    /* Only the main thread takes pending calls, and it may be asleep. */
    free_ended(NULL);
    python.PyGILState_Release(state);
    *job = (struct job){function, 1, NULL};
    alive++;
    return job;
}

void job_retain(struct job *job)
{
    if (!job)
        return;
    PROCESS_LOCKED;
    job->references++;
}

void job_release(struct job *job)
{
    if (!job)
        return;
    PROCESS_LOCKED;
    if (--job->references)
        return;
    if (!ended && !is_stopped)
        python.Py_AddPendingCall(free_ended, NULL);
    job->next_ended = ended;
    ended = job;
    alive--;
}

/* The type, value and traceback of what a job raised in the main thread. */
static void *raised[3];

static int raise_again(void *unused)
{
    (void)unused;
    python.PyErr_Restore(raised[0], raised[1], raised[2]);
    raised[0] = NULL;
    return -1;
}

/* A signal's handler may have raised it, so the main thread gets it when its call has returned. */
static void pass_error_on(void *function)
{
    if (gettid() == getpid() && python.Py_AddPendingCall(raise_again, NULL) == 0)
        python.PyErr_Fetch(&raised[0], &raised[1], &raised[2]);
    else
        python.PyErr_WriteUnraisable(function);
}

static bool call(void *function)
{
    int state = python.PyGILState_Ensure();
    void *result = gettid() == getpid() && raised[0] ? NULL : function;

    if (result && !(result = python.PyObject_CallObject(function, NULL)))
        pass_error_on(function);
    python.Py_DecRef(result);
    python.PyGILState_Release(state);
    return result;
}

bool job_perform(const struct job *job)
{
    if (!this_thread.is_retrying)
        return (!is_stopped || python.PyGILState_GetThisThreadState()) && call(job->function);
    is_retrying_one = true;
    bool is_done = !is_stopped && call(job->function);
    is_retrying_one = false;
    return is_done;
}

void jobs_stop(void)
{
    process_lock();
    is_stopped = true;
    process_unlock();
    while (is_retrying_one)
        usleep(1000);
}

bool jobs_are_stopped(void)
{
    return is_stopped;
}

void *jobs_let_run(void)
{
    return alive && !is_stopped && python.PyGILState_Check() ? python.PyEval_SaveThread() : NULL;
}

void jobs_take_over(void *saved)
{
    if (saved)
        python.PyEval_RestoreThread(saved);
}
