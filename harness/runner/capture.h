/* Collects one output stream of a case, in bounded memory however much is written. */
#pragma once

#include <glib.h>

/* Of what one step writes, the first and the last so many bytes are kept. */
enum { CAPTURE_KEPT = 1 << 20 };

struct capture {
    int pipe; /* the end to read, which does not block; -1 once every writer has gone */
    GString *text;
    gsize step_start;
};

/* Takes what is waiting in the pipe. */
void capture_read(struct capture *capture);

void capture_clear(struct capture *capture);

/* Starts a step. Of earlier ones only what a report shows is kept. */
void capture_next_step(struct capture *capture);

/* As valid UTF-8: what the current step wrote, or the last `most` bytes of the case's. Free with
 * g_free(). */
char *capture_step(const struct capture *capture);
char *capture_tail(const struct capture *capture, gsize most);
