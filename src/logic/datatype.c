#include "logic/datatype.h"

#include <strings.h>

static const struct {
    const char *code;
    int bits;
} types[TYPE_COUNT] = {
    {"S", 32},   {"D", 64},    {"C", 64},    {"Z", 128},  {"H", 16}, {"4xi8", 32},
    {"I", 32},   {"B", 16},    {"I8", 8},    {"I64", 64}, {"X", 32}, {"F8N", 8},
    {"B8N", 8},  {"F8B8N", 8}, {"B8F8N", 8}, {"F8", 8},   {"B8", 8}, {"F8B8", 8},
    {"B8F8", 8}, {"F6", 6},    {"B6", 6},    {"F4", 4},   {"E8", 8}, {"E5M3", 8},
};

bool datatype_read(const struct node *node, int *type)
{
    int64_t number = -1;
    const bool numeric = node_integer(node, &number);
    for (*type = 0; *type < TYPE_COUNT && node_is_scalar(node); ++*type)
        if (numeric ? number == *type : strcasecmp(node->text, types[*type].code) == 0)
            return true;
    return false;
}

const char *datatype_code(int type)
{
    return types[type].code;
}

int datatype_bits(int type)
{
    return types[type].bits;
}

int datatype_of_operand(int type, int operand)
{
    if (type == TYPE_F8B8N || type == TYPE_F8B8)
        return type - 2 + operand;
    if (type == TYPE_B8F8N || type == TYPE_B8F8)
        return type - 2 - operand;
    return type;
}

#define ANY_OF(a, b, c, d) (1u << TYPE_##a | 1u << TYPE_##b | 1u << TYPE_##c | 1u << TYPE_##d)

bool datatype_supports_gemm(int input, int output, int compute)
{
    const unsigned wide = ANY_OF(S, H, B, B), narrow = ANY_OF(F8N, B8N, F8, B8);
    unsigned outputs = 0;
    if (input == output && output == compute)
        return input <= TYPE_H;
    if (compute == TYPE_I)
        outputs = input == TYPE_I8 ? ANY_OF(I, I8, I8, I8) : input == TYPE_4XI8 ? 1u << TYPE_I : 0;
    else if (compute != TYPE_S)
        return false;
    else if (input == TYPE_H)
        outputs = ANY_OF(H, S, F8N, F8);
    else if (input == TYPE_B)
        outputs = wide;
    else if (input == TYPE_I8)
        outputs = ANY_OF(I, I8, H, B);
    else if (input >= TYPE_F8N && input <= TYPE_F4)
        outputs = wide | narrow;
    return outputs & 1u << output;
}
