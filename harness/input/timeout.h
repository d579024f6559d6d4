/* A timeout, as every command's --timeout and a scenario's `timeout` take it. */
#pragma once

#include <glib.h>

/* For messages: "--timeout takes " TIMEOUT_WANTED. */
#define TIMEOUT_WANTED "a number of seconds above 0"

/* Reads a number as C or YAML writes it, with or without an "s" after it. Infinity is no limit. */
gboolean timeout_parse(const char *text, double *seconds);
