/* How far a run has come, and the time that it has left. It reads no clock: times are seconds. */
#pragma once

#include <glib.h>

/* Starts zeroed. */
struct pace {
    size_t ended, total;
    gboolean may_grow; /* cases that cannot be counted yet will follow */
    double now;

    /* The first case to run also pays for starting up, so the rate is that of those after it. */
    gboolean has_begun;
    size_t ended_before;
    double began, logged;
};

/* `has_run` says that a case that took its time has just ended. */
void pace_note(struct pace *pace, size_t ended, size_t total, gboolean has_run, double now);

/* "40/200 cases, 1 failed, about 3 min left", without the time if the run is short or it is too
 * soon to tell. Free with g_free(). */
char *pace_describe(const struct pace *pace, size_t failed);

/* Whether a log is due a line, which it is then taken to have got. */
gboolean pace_take_log_line(struct pace *pace);
