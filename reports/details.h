/* A case as plain text, the same on the console, in JUnit and on GitHub. */
#pragma once

#include "reports/results.h"

/* Appends UTF-8 text. Whatever could steer a terminal or is illegal in XML becomes \xNN or \uNNNN;
 * so do line breaks, unless `keep_lines`. */
void details_append_printable(GString *out, const char *text, gboolean keep_lines);

/* The same on one line. Free with g_free(). */
char *details_one_line(const char *text);

/* Appends the place and message, expected and actual, stacks, last calls, the end of the output and
 * the command that reproduces the case. Each line is indented and ends with a newline. */
void details_append(GString *out, const struct result *result);
