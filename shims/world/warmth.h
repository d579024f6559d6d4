/* What the harness, a worker and a command share so that the command's start is made only once.
 *
 * The command runs until it is about to learn something that differs between cases: its first GPU
 * call, or in a matrix its first look at the machine. There it pauses, and each case is a copy of
 * it. Its *events* are the places where it could pause instead, counted from 1: each path that its
 * main thread uses, each thread that it starts and each getpid(). When something makes a copy
 * unlike a fresh run, a *doubt* names the event at which that began, and the next run pauses before
 * it. */
#pragma once

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* From the command to its parent: it has paused, or made a copy. */
#define WARMTH_SIGNAL (SIGRTMIN + 10)

enum {
    WARMTH_LOOKS = 1 << 15,
    WARMTH_CHANGES = 64,
    WARMTH_OFFSETS = 64,
    WARMTH_OWNERS = 16,
    WARMTH_VARIABLES = 2,
    WARMTH_NAME = 64,
    WARMTH_TEXT = 2048,
};

enum warmth_state {
    WARMTH_OFF,      /* the run shares nothing */
    WARMTH_WATCHING, /* it has not paused yet */
    WARMTH_PAUSED,
    WARMTH_COPYING, /* the paused command is to make a copy */
    WARMTH_COPIED,  /* which is running */
};

enum warmth_reason {
    WARMTH_NO_DOUBT,
    WARMTH_THREAD,
    WARMTH_CHILD,
    WARMTH_PID,
    WARMTH_FILE,
    WARMTH_MANY_FILES,
    WARMTH_VARIABLE,
    WARMTH_SANITIZER,
    WARMTH_TIMER,
    WARMTH_KERNEL,
};

/* Files are known by the hash of their last name, which no link or working folder changes. */
struct warmth_look {
    _Atomic uint32_t hash;
    uint32_t event;
};

struct warmth_change {
    _Atomic uint32_t hash; /* 0 once it has been undone */
    uint32_t event;
    bool is_new, only_appends;
    char name[WARMTH_NAME];
};

struct warmth {
    _Atomic uint32_t state; /* a futex */
    int32_t parent;         /* the worker's process that started the command */
    _Atomic int32_t command, copy;
    bool spans_machines;
    uint32_t pause_at; /* an event, or 0 */
    uint32_t events, first_thread;
    /* The first getpid() whose answer may have been kept, and the first of Python's own, whose
     * answer is an object of the type at this address. */
    uint32_t kept_pid, python_pid;
    uint64_t python_int;
    bool lends_pid; /* Python has kept that answer, so it gets the same in a copy */

    struct warmth_doubt {
        _Atomic uint32_t reason;
        uint32_t event; /* 0 if no earlier pause would help */
        char name[WARMTH_NAME];
    } doubt;

    /* What each copy puts right: its id in the locks that it holds, the offsets that it shares, and
     * the variables of its case. */
    uint32_t owner_count;
    uint64_t owners[WARMTH_OWNERS];
    uint32_t offset_count;
    struct warmth_offset {
        int32_t descriptor;
        int64_t position;
    } offsets[WARMTH_OFFSETS];
    char variables[WARMTH_VARIABLES][WARMTH_TEXT];

    /* The files that were used before the pause. */
    _Atomic uint32_t change_count;
    struct warmth_change changes[WARMTH_CHANGES];
    struct warmth_look looks[WARMTH_LOOKS];
};

/* The event before which the command knew no id of its own that matters. */
static inline uint32_t warmth_pid_event(const struct warmth *warmth)
{
    bool is_pythons = warmth->lends_pid && warmth->python_pid < warmth->kept_pid;

    return warmth->kept_pid && !is_pythons ? warmth->kept_pid : warmth->python_pid;
}

/* Whether a program's text mentions one of the variables that differ between its cases. */
static inline bool warmth_names_variable(const char *text, size_t size)
{
    return memmem(text, size, "GPUFAULT_GPU", strlen("GPUFAULT_GPU")) ||
           memmem(text, size, "GPUFAULT_FAULT", strlen("GPUFAULT_FAULT"));
}
