/* The public C API of the Python that is in the process, from 3.8 on. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#define INTERPRETER_FUNCTIONS(X)                                                                   \
    X(int, Py_IsInitialized, void)                                                                 \
    X(void, Py_IncRef, void *)                                                                     \
    X(void, Py_DecRef, void *)                                                                     \
    X(int, Py_AddPendingCall, int (*)(void *), void *)                                             \
    X(void *, PyGILState_GetThisThreadState, void)                                                 \
    X(int, PyGILState_Check, void)                                                                 \
    X(int, PyGILState_Ensure, void)                                                                \
    X(void, PyGILState_Release, int)                                                               \
    X(void *, PyEval_SaveThread, void)                                                             \
    X(void, PyEval_RestoreThread, void *)                                                          \
    X(void *, PyObject_CallObject, void *, void *)                                                 \
    X(void *, Py_BuildValue, const char *, ...)                                                    \
    X(void *, Py_CompileString, const char *, const char *, int)                                   \
    X(void *, PyEval_EvalCode, void *, void *, void *)                                             \
    X(void *, PyEval_GetBuiltins, void)                                                            \
    X(void *, PyUnicode_DecodeFSDefault, const char *)                                             \
    X(const char *, PyUnicode_AsUTF8, void *)                                                      \
    X(void *, PyModule_GetDict, void *)                                                            \
    X(const char *, PyModule_GetName, void *)                                                      \
    X(void *, PyDict_GetItemString, void *, const char *)                                          \
    X(int, PyDict_Next, void *, ssize_t *, void **, void **)                                       \
    X(const char *, PyCapsule_GetName, void *)                                                     \
    X(void *, PyCapsule_GetPointer, void *, const char *)                                          \
    X(int, PyCapsule_SetPointer, void *, void *)                                                   \
    X(void, PyErr_Fetch, void **, void **, void **)                                                \
    X(void, PyErr_Restore, void *, void *, void *)                                                 \
    X(void, PyErr_WriteUnraisable, void *)

#define INTERPRETER_MEMBER(result, name, ...) result (*name)(__VA_ARGS__);

/* Filled once interpreter_find() has returned true. */
extern struct interpreter {
    INTERPRETER_FUNCTIONS(INTERPRETER_MEMBER)
} python;

bool interpreter_find(void);

/* Whether the calling thread is one of a running interpreter's. */
bool interpreter_owns_thread(void);
