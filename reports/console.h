/* The report on standard output: colour and a progress line on a terminal, plain in a pipe. */
#pragma once

#include "reports/pace.h"
#include "reports/results.h"

struct console {
    gboolean is_terminal, has_colour;
    gboolean shows_progress;
    gint64 next_progress; /* monotonic time before which the line is not drawn again */
};

void console_init(struct console *console);

/* Without a terminal, a long run gets a line on standard error now and then. */
void console_progress(struct console *console, struct pace *pace, size_t failed);
void console_clear_progress(struct console *console);

/* Each distinct warning once, on standard error. */
void console_warnings(const struct results *results);

/* The failures, and the reasons for skips. */
void console_findings(const struct console *console, const struct results *results);

/* The baseline's findings that are still there, and those that are gone. */
void console_baseline(const struct results *results);

/* The lines that need a fault or were never reached, and the totals. */
void console_coverage(const struct coverage *coverage, gboolean has_report);

/* The last line: "N passed, N failed, N skipped". */
void console_totals(const struct console *console, const struct results *results);
