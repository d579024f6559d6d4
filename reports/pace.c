/* Estimates the time left from the mean time of the cases so far. */
#include "reports/pace.h"

enum {
    SOONEST = 2,   /* seconds of cases that an estimate needs */
    LONG_RUN = 10, /* a shorter one shows no time */
    LEAST_LOG_GAP = 30,
    MOST_LOG_GAP = 300,
};

void pace_note(struct pace *pace, size_t ended, size_t total, gboolean has_run, double now)
{
    pace->ended = ended;
    pace->total = total;
    pace->now = now;
    if (pace->has_begun || !has_run)
        return;
    pace->has_begun = TRUE;
    pace->ended_before = ended;
    pace->began = pace->logged = now;
}

/* 0 if there is none to show. */
static double time_left(const struct pace *pace)
{
    double spent = pace->now - pace->began;

    if (!pace->has_begun || pace->ended == pace->ended_before || spent < SOONEST)
        return 0;
    double left = spent * (pace->total - pace->ended) / (pace->ended - pace->ended_before);
    return spent + left < LONG_RUN ? 0 : left;
}

char *pace_describe(const struct pace *pace, size_t failed)
{
    GString *line = g_string_new(NULL);
    double left = time_left(pace);
    guint64 minutes = ((guint64)left + 30) / 60;

    g_string_printf(line, "%zu/%zu cases, %zu failed", pace->ended, pace->total, failed);
    if (left <= 0)
        return g_string_free(line, FALSE);
    g_string_append(line, pace->may_grow ? ", at least " : ", about ");
    if (left < 90)
        g_string_append_printf(line, "%u s left", MAX(((unsigned)(2 * left) + 1) / 2, 1));
    else if (minutes < 60)
        g_string_append_printf(line, "%u min left", (unsigned)minutes);
    else
        g_string_append_printf(line, "%.1f h left", left / 3600);
    return g_string_free(line, FALSE);
}

gboolean pace_take_log_line(struct pace *pace)
{
    /* The gaps grow, so that hours do not fill a log. */
    double gap = CLAMP(pace->logged - pace->began, LEAST_LOG_GAP, MOST_LOG_GAP);

    if (pace->now < pace->logged + gap || time_left(pace) < LONG_RUN)
        return FALSE;
    pace->logged = pace->now;
    return TRUE;
}
