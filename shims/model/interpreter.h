/* The public C API of the Python that is in the process, from 3.9 on. */
#pragma once

#include <stdbool.h>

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
    X(void *, PyThreadState_GetFrame, void *)                                                      \
    X(void *, PyFrame_GetBack, void *)                                                             \
    X(void *, PyFrame_GetCode, void *)                                                             \
    X(int, PyFrame_GetLineNumber, void *)                                                          \
    X(void *, PyObject_CallObject, void *, void *)                                                 \
    X(void *, PyObject_GetAttrString, void *, const char *)                                        \
    X(void *, PyUnicode_EncodeFSDefault, void *)                                                   \
    X(const char *, PyBytes_AsString, void *)                                                      \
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
