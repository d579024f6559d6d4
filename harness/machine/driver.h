/* NVIDIA drivers: the CUDA release that each supports, and its own number. */
#pragma once

#include <glib.h>

struct driver {
    int release; /* 1000 * major + 10 * minor */
    char number[32];
};

/* Takes either, as in "12.4" or "550.54", and finds the other. */
gboolean driver_parse(const char *text, struct driver *driver, GError **error);

/* The CUDA releases that have had a driver, oldest first, and then 0. */
int driver_release_at(unsigned index);
