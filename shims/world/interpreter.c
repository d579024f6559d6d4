/* Looks for Python's functions, once. */
#include "shims/world/interpreter.h"

#include <dlfcn.h>
#include <pthread.h>

#define FIND(result, name, ...) &&(python.name = dlsym(RTLD_DEFAULT, #name))

struct interpreter python;
static bool is_there;

static void search(void)
{
    is_there = true INTERPRETER_FUNCTIONS(FIND);
}

bool interpreter_find(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, search);
    return is_there;
}

bool interpreter_owns_thread(void)
{
    return interpreter_find() && python.Py_IsInitialized() &&
           python.PyGILState_GetThisThreadState();
}
