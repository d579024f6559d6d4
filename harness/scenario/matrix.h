/* A scenario's `matrix`: its rows, each the values of one case. */
#pragma once

#include "harness/input/yaml.h"

enum { MATRIX_MAX_KEYS = 64, MATRIX_MAX_EXCLUDES = 1000 };

/* Rows are numbered: first the combinations, the last key varying fastest, then `include`. */
struct matrix {
    struct yaml_node axes; /* a map of lists */
    const struct yaml_node *include;
    unsigned combinations, row_count;
};

/* `node` may be NULL, which makes one empty row. Refuses more than `most_rows`. */
gboolean matrix_read(struct matrix *matrix, const struct yaml_node *node, unsigned most_rows,
                     struct arena *arena, GError **error);

/* The numbers of the rows that `exclude` leaves, as unsigned; never empty. */
GArray *matrix_rows(const struct matrix *matrix, const struct yaml_node *node, GError **error);

/* A map of the row's values. */
const struct yaml_node *matrix_row(const struct matrix *matrix, unsigned number,
                                   struct arena *arena);

/* Appends "[thor-no-gpu]", or nothing for an empty row. */
void matrix_append_label(GString *name, const struct yaml_node *row);
