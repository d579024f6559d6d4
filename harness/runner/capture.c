/* Drains a pipe into a buffer that forgets its middle. */
#include "harness/runner/capture.h"

#include <unistd.h>

#include "reports/results.h"

#define GAP "\n[...]\n"

void capture_read(struct capture *capture)
{
    GString *text = capture->text;
    char chunk[1 << 16];
    ssize_t size = sizeof chunk;

    /* No pipe holds more than this, and a flood must not keep the harness here. */
    for (gsize total = 0; capture->pipe >= 0 && size == sizeof chunk && total < CAPTURE_KEPT;
         total += size) {
        size = read(capture->pipe, chunk, sizeof chunk);
        if (size > 0)
            g_string_append_len(text, chunk, size);
        if (size == 0) {
            close(capture->pipe);
            capture->pipe = -1;
        }
    }
    gsize cut = capture->step_start + CAPTURE_KEPT;
    if (text->len > cut + 2 * CAPTURE_KEPT)
        g_string_insert(g_string_erase(text, cut, text->len - cut - CAPTURE_KEPT), cut, GAP);
}

void capture_clear(struct capture *capture)
{
    g_string_truncate(capture->text, 0);
    capture->step_start = 0;
}

void capture_next_step(struct capture *capture)
{
    if (capture->text->len > RESULTS_MAX_OUTPUT)
        g_string_erase(capture->text, 0, capture->text->len - RESULTS_MAX_OUTPUT);
    capture->step_start = capture->text->len;
}

char *capture_tail(const struct capture *capture, gsize most)
{
    gsize size = MIN(most, capture->text->len);

    return g_utf8_make_valid(capture->text->str + capture->text->len - size, size);
}

char *capture_step(const struct capture *capture)
{
    return capture_tail(capture, capture->text->len - capture->step_start);
}
