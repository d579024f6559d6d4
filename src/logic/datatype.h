/* Tensile's data types. Files hold the number, or a letter code. */
#pragma once

#include "logic/tree.h"

enum datatype {
    TYPE_S,
    TYPE_D,
    TYPE_C,
    TYPE_Z,
    TYPE_H,
    TYPE_4XI8,
    TYPE_I,
    TYPE_B,
    TYPE_I8,
    TYPE_I64,
    TYPE_X,
    TYPE_F8N,
    TYPE_B8N,
    TYPE_F8B8N,
    TYPE_B8F8N,
    TYPE_F8,
    TYPE_B8,
    TYPE_F8B8,
    TYPE_B8F8,
    TYPE_F6,
    TYPE_B6,
    TYPE_F4,
    TYPE_E8,
    TYPE_E5M3,
    TYPE_COUNT,
};

bool datatype_read(const struct node *node, int *type);
const char *datatype_code(int type);
int datatype_bits(int type);

/* What A (operand 0) or B (1) holds: F8B8 splits into F8 and B8. */
int datatype_of_operand(int type, int operand);

/* Whether Tensile has GEMMs with these types. */
bool datatype_supports_gemm(int input, int output, int compute);
