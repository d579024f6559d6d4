/* Asks the interpreter that is in the process, through its public C API. */
#include "shims/model/python.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

#include "shims/model/interpreter.h"

static struct {
    void *thread;
    char *out;
    size_t size;
    atomic_bool is_abandoned;
} job;

/* Needs the interpreter's lock. */
static void write_frames(void)
{
    size_t used = 0;

    for (void *frame = python.PyThreadState_GetFrame(job.thread), *back; frame; frame = back) {
        void *code = python.PyFrame_GetCode(frame);
        void *name = python.PyObject_GetAttrString(code, "co_filename");
        void *bytes = name ? python.PyUnicode_EncodeFSDefault(name) : NULL;
        size_t length = snprintf(job.out + used, job.size - used, "%s:%d\n",
                                 bytes ? python.PyBytes_AsString(bytes) : "?",
                                 python.PyFrame_GetLineNumber(frame));
        bool fits = length < job.size - used;

        used += fits ? length : 0;
        job.out[used] = '\0';
        back = fits ? python.PyFrame_GetBack(frame) : NULL;
        python.Py_DecRef(bytes);
        python.Py_DecRef(name);
        python.Py_DecRef(code);
        python.Py_DecRef(frame);
    }
}

static void *write_with_lock(void *unused)
{
    int state = python.PyGILState_Ensure();

    if (!job.is_abandoned)
        write_frames();
    python.PyGILState_Release(state);
    return unused;
}

void python_frames(char *out, size_t size)
{
    enum { PATIENCE_SECONDS = 2 };
    struct timespec deadline;
    pthread_t helper;

    if (!interpreter_owns_thread())
        return;
    job.thread = python.PyGILState_GetThisThreadState();
    job.out = out;
    job.size = size;
    if (python.PyGILState_Check()) {
        write_frames();
        return;
    }
    /* Whoever has the interpreter's lock may be waiting for one that our caller holds, such as
     * that of PyTorch's allocator. So another thread asks for it, and we can give up. */
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    if (pthread_create(&helper, NULL, write_with_lock, NULL) == 0 &&
        pthread_timedjoin_np(helper, NULL, &deadline) != 0) {
        job.is_abandoned = true;
        pthread_detach(helper);
    }
}
