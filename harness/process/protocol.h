/* What the harness and a worker say to each other. Needs only libc.
 *
 * A worker says READY, and then answers each request. A request with REQUEST_FIRST makes it fork a
 * case's process, which answers that request and the later ones; when that process and all that it
 * started are gone, the worker says ENDED. The harness judges each step before it sends the next,
 * so a worker knows nothing of scenarios, machines or faults.
 *
 * A case's process that keeps a paused command (shims/world/warmth.h) stays for later cases. */
#pragma once

#include <signal.h>
#include <stdint.h>

/* Out of the way of a subject that assumes low numbers, and within the kernel's smallest table. */
enum { WORKER_SOCKET = 60, WORKER_SPILL = 61 };

/* Makes a worker kill the current case. It also arrives when the harness dies. */
#define WORKER_STOP_SIGNAL (SIGRTMIN + 9)

enum request_kind {
    REQUEST_LOAD,   /* the library's path */
    REQUEST_CALL,   /* name; wire_call; for each parameter wire_argument and bytes; wire_outputs */
    REQUEST_PYTHON, /* file; line; code; N; N pairs of `returns` and `raises`, the step's own first
                     */
    REQUEST_RUN,    /* `number` words of a command, then variables to add */
    REQUEST_FINISH, /* not answered */
};

enum request_flag {
    REQUEST_FOR_WORKER = 1 << 0, /* loading that all its cases will share */
    REQUEST_FIRST = 1 << 1,
    REQUEST_LAST = 1 << 2,     /* end the process after answering */
    REQUEST_COVERAGE = 1 << 3, /* and do so with exit(), which writes the counts */
    REQUEST_WATCH = 1 << 4,    /* the command may pause */
    REQUEST_COPY = 1 << 5,     /* run a copy of the paused command */
    REQUEST_GO_ON = 1 << 6,    /* let it run on itself */
};

enum reply_kind {
    REPLY_READY,   /* `number` is the worker's process id */
    REPLY_DONE,    /* call: wire_called; the result; the outputs. run: `number` is the wait status.
                      python: `number` is enum python_result; summary; exception's text; traceback */
    REPLY_REFUSED, /* why the request could not be carried out */
    REPLY_PAUSED,  /* the command waits for REQUEST_COPY or REQUEST_GO_ON */
    REPLY_ENDED,   /* `number` is the case's wait status */
};

enum reply_flag {
    REPLY_NOT_ALONE = 1 << 0,  /* loading started a thread or process, which no fork inherits */
    REPLY_POSTHUMOUS = 1 << 1, /* the case's last answer, sent by the worker in place of ENDED */
    REPLY_STAYS = 1 << 2,      /* the process keeps a paused command, and has ended all else */
};

/* If set, the LD_PRELOAD of the worker's children, which lacks what only its library needs. */
#define WORKER_CHILD_PRELOAD "GPUFAULT_CHILD_PRELOAD"

/* worker.py has the same numbers. */
enum python_result {
    PYTHON_RAISED = 1 << 0,
    PYTHON_HAS_THREADS = 1 << 3,
    PYTHON_DROPS_COMPARISON = 1 << 4, /* nothing looks at the result of one */
    PYTHON_HAS_NO_VALUE = 1 << 5,     /* the block ends with a statement */
    PYTHON_CUT_TEXT = 1 << 6,         /* the exception's */
    PYTHON_ASSERTS_TUPLE = 1 << 7,
    PYTHON_DROPS_FALSE = 1 << 8, /* the block's value, of which nothing is expected */
    PYTHON_DROPS_COROUTINE = 1 << 9,
    PYTHON_THREAD_RAISED = 1 << 10, /* the exception's name stands in place of a text */
    PYTHON_MET = 1 << 11,           /* the request's first pair; the next bits are the others' */
};

enum wire_kind { WIRE_VOID, WIRE_UNSIGNED, WIRE_SIGNED, WIRE_FLOATING, WIRE_POINTER };

struct wire_type {
    uint8_t kind, size;
};

enum { WIRE_MAX_PARAMETERS = 32, WIRE_MAX_TEXT = 16 << 20 };

struct wire_call {
    struct wire_type result;
    uint8_t parameter_count;
    uint8_t wants_text; /* in place of the pointer that it returns */
    int32_t save;       /* a slot, or -1 */
};

/* As enum argument_kind. */
enum wire_passing { WIRE_VALUE, WIRE_BUFFER, WIRE_STRINGS, WIRE_SLOT_ADDRESS, WIRE_SLOT_VALUE };

struct wire_argument {
    struct wire_type type, slot_type;
    uint32_t passing, slot, slot_size;
};

struct wire_output {
    uint32_t slot, wants_text;
};

struct wire_called {
    int32_t pending_error, pending_vendor;
    int32_t overrun; /* a slot past whose end the function wrote, or -1 */
};
