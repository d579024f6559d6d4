/* Picks out of each of several outputs the few lines, and parts of lines, that set it apart. */
#pragma once

#include "harness/judge/mask.h"

struct excerpts;

/* The lines that are not blank: stdout's after "| ", and then stderr's after "! ". */
GStrv excerpt_lines(const char *out, const char *err);

/* The outputs are excerpt_lines()'s. They and the mask must outlive it. */
struct excerpts *excerpts_new(const struct mask *mask, const GStrv *outputs, unsigned count);
void excerpts_free(struct excerpts *excerpts);

/* Adds printable lines, for g_free(), that stand for one of those outputs. */
void excerpts_choose(const struct excerpts *excerpts, GStrv output, GPtrArray *shown);
