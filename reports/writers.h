/* The formats of a report's files. Each writer takes sorted results, and leaves checking the stream
 * to its caller. A signature is how every file of that format starts, in every release: it tells
 * an earlier report from somebody else's file of the same name. */
#pragma once

#include <stdio.h>

#include "reports/results.h"

#define JSON_SIGNATURE "{\"generator\": \"gpufault\""
#define JUNIT_SIGNATURE "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gpufault\""
#define HTML_SIGNATURE "<!doctype html>\n<!-- gpufault report -->"
#define LCOV_SIGNATURE "TN:gpufault\n"

void write_json(FILE *out, const struct results *results);
void write_junit(FILE *out, const struct results *results);
void write_html(FILE *out, const struct results *results);
void write_lcov(FILE *out, const struct results *results);
