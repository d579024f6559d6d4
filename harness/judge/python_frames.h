/* The frames of a Python stack, innermost first: which is the user's own, and how they are shown.
 */
#pragma once

#include <glib.h>

#define PYTHON_FRAMES_GAP "..."

struct python_frame {
    char *function, *file;
    unsigned line;
};

/* An array that owns its struct python_frame. */
GArray *python_frames_new(void);

/* Those with which a recorded stack starts; `*stack` is moved past them. */
GArray *python_frames_read(const char **stack);

/* The innermost outside the standard library and installed packages, or NULL. */
const struct python_frame *python_frames_own(const GArray *frames);

/* Adds the user's frames and the few others that explain them, as texts for g_free(). */
void python_frames_add_lines(const GArray *frames, GPtrArray *lines);

/* "app.py:12", and "pick (app.py:12)". Neither changes with the folder that the code is in, or
 * from run to run. Free with g_free(). */
char *python_frame_place(const struct python_frame *frame);
char *python_frame_describe(const struct python_frame *frame);
