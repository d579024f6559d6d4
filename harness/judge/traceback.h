/* Finds the exception that nothing caught in what Python printed. */
#pragma once

#include <glib.h>

struct uncaught {
    char *summary; /* "KeyError: 'sm_110'", on one line */
    char *cause;   /* "KeyError in pick (app.py:12)": its type, and the user's own frame */
};

/* The one that ended the program, if `has_failed` says that one may have; or else one that ended a
 * thread or a child of multiprocessing. Both texts are NULL if there is none. */
struct uncaught traceback_find(const char *text, gboolean has_failed);

void uncaught_clear(struct uncaught *uncaught);
typedef struct uncaught Uncaught;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Uncaught, uncaught_clear)
