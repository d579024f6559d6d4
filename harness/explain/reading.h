/* What a program read from the machine, as its traces show. */
#pragma once

#include "harness/explain/search.h"

/* Marks the properties that it asked for by name. */
void reading_mark(const struct run *run, gboolean slots[PROP_COUNT]);

/* For each cause that the traces show, the last call whose answer it changes before the program
 * takes another course; and on a second line that call's site, which takes one more run. */
GStrv reading_find(const struct search *search, const GPtrArray *causes);
