/* Expressions and flop counts, with the values that PyTorch and SymPy give. */
#include "check.h"

#include <devcap/cost.h>
#include <stdio.h>

static void assert_becomes(const char *text, const devcap_substitution *rules, size_t count,
                           const char *expected)
{
    char *result;
    assert_ok(devcap_expr(text, rules, count, DEVCAP_SHOW_ASSUMPTIONS, &result));
    assert_string_equal(result, expected);
    free(result);
}

TEST(expressions_print_as_inductor_prints_them)
{
    static const char *const rows[][2] = {
        {"a+b+c", "a + b + c"},
        {"a*b+c", "c + a * b"},
        {"a+b*(c+d)", "a + b * (c + d)"},
        {"(a+b)*(c+d)", "(a + b) * (c + d)"},
        {"-a", "-a"},
        {"a-b", "a - b"},
        {"a+-b", "a - b"},
        {"b-a", "b - a"},
        {"a-b-c", "a + -b + -c"},
        {"-(a+b)", "-a - b"},
        {"a-1", "-1 + a"},
        {"1-a", "1 - a"},
        {"2*a+b", "b + 2 * a"},
        {"3*a+2*b", "2 * b + 3 * a"},
        {"a-2*b", "a + -2 * b"},
        {"a*-b", "-1 * a * b"},
        {"a*b-c", "-c + a * b"},
        {"c-a*b", "c + -1 * a * b"},
        {"2*(a+b)", "2 * a + 2 * b"},
        {"2*c*(a+b)", "2 * c * (a + b)"},
        {"a-a", "0"},
        {"a*a*b", "b * a**2"},
        {"a**2+b+a*b", "b + a**2 + a * b"},
        {"a/b", "a * 1/b"},
        {"a/2", "1/2 * a"},
        {"a*b*c+d*e", "d * e + a * b * c"},
        {"x10+x2+x1", "x1 + x10 + x2"},
        {"(b+c)*(a+1)", "(1 + a) * (b + c)"},
        {"Abs(a)+b+c*d", "b + c * d + Abs(a)"},
        {"a{integer}+z", "z + a{integer}"},
        {"a//(b+1)", "FloorDiv(a, 1 + b)"},
        {"ModularIndexing(a,2,b)*Identity(a+1)", "Identity(1 + a) * ModularIndexing(a, 2, b)"},
        {"-7//2", "-4"},
        {"ModularIndexing(-7,2,3)", "2"},
        {"CleanDiv(n{integer},1)", "n{integer}"},
        {"ModularIndexing(a,b,1) + 0//a", "0"},
        {"Abs(x{integer})**3", "x{integer}**2 * Abs(x{integer})"},
    };
    for (size_t i = 0; i < LENGTH(rows); i++)
        assert_becomes(rows[i][0], NULL, 0, rows[i][1]);
}

TEST(substitution_matches_whole_subtrees_and_passes_assumptions_on)
{
    static const char *const rows[][4] = {
        {"x", "x", "y", "y"},
        {"x{integer,!nonnegative}", "x{integer,!nonnegative}", "y",
         "y{integer,!nonnegative,!positive}"},
        {"x{integer,positive}", "x{integer,positive}", "y", "y{integer,nonnegative}"},
        {"Abs(x)", "Abs(x)", "y", "y"},
        {"Abs(x{integer})", "Abs(x{integer})", "y", "y{integer,nonnegative}"},
        {"x+y+z", "x+y", "w", "x + y + z"},
        {"z*(x+y)", "x+y", "w", "w * z"},
        {"x{integer}", "x", "y", "x{integer}"},
        {"x", "x{!integer}", "y", "x"},
        {"x{integer}", "x{integer}", "y{}", "y"},
        {"x//2 + x**2", "x", "6", "39"},
    };
    for (size_t i = 0; i < LENGTH(rows); i++)
        assert_becomes(rows[i][0], &(devcap_substitution){rows[i][1], rows[i][2]}, 1, rows[i][3]);
    assert_becomes("x+2*y", (devcap_substitution[]){{"x", "y"}, {"y", "x"}}, 2, "y + 2 * x");
    assert_becomes("Abs(x)", (devcap_substitution[]){{"x", "1"}, {"Abs(x)", "2"}}, 2, "2");
}

TEST(a_malformed_expression_gets_its_column)
{
    static const char *const rows[][2] = {
        {"", "column 1"},
        {"a +", "column 4"},
        {"(a", "expected `)` at column 3"},
        {"a b", "unexpected text at column 3"},
        {"a^2", "write `**`"},
        {"1.5", "fractions"},
        {"1+a/(b-b)", "division by zero at column 4"},
        {"a//0", "division by zero"},
        {"a**b", "integer at column 4"},
        {"sin(a)", "not one of"},
        {"FloorDiv(a)", "column 11"},
        {"Abs(a,b)", "expected `)`"},
        {"a{even}", "expected integer"},
        {"a{integer", "`}`"},
        {"a{positive,!nonnegative}", "contradicts another at column 13"},
    };
    char *result;
    for (size_t i = 0; i < LENGTH(rows); i++)
        assert_status(devcap_expr(rows[i][0], NULL, 0, 0, &result), DEVCAP_INVALID, rows[i][1]);
    assert_status(devcap_expr("x", &(devcap_substitution){"'x'", "y"}, 1, 0, &result),
                  DEVCAP_INVALID, "column 1 of `'x'`");
    assert_status(devcap_expr("1/x", &(devcap_substitution){"x", "0"}, 1, 0, &result),
                  DEVCAP_INVALID, "division by zero");
    assert_status(
        devcap_expr("x", (devcap_substitution[]){{"x", "1"}, {"x+0", "2"}}, 2, 0, &result),
        DEVCAP_INVALID, "same key");
    assert_null(result);
}

TEST(numbers_are_exact_up_to_64_bits_and_an_error_beyond)
{
    static const char *const rows[] = {
        "9223372036854775808",         "9223372036854775807+1", "2**63", "3**-40",
        "(a**4611686018427387904)**2", "2**9223372036854775807"};
    char *result;
    for (size_t i = 0; i < LENGTH(rows); i++)
        assert_status(devcap_expr(rows[i], NULL, 0, 0, &result), DEVCAP_OVERFLOW, "overflow");
    assert_becomes("2**62-1+2**62", NULL, 0, "9223372036854775807");
    assert_becomes("(-1)**9223372036854775807", NULL, 0, "-1");
}

static const char *repeated(const char *format, int count, const char *end)
{
    static char text[100000];
    char *at = text;
    for (int i = 0; i < count; i++)
        at += sprintf(at, format, i);
    strcpy(at, end);
    return text;
}

TEST(an_expression_past_a_limit_is_refused_with_that_limit)
{
    char *result;
    assert_ok(devcap_expr(repeated("x%d+", 9000, "1"), NULL, 0, 0, &result));
    free(result);
    assert_status(devcap_expr(repeated("a+", 40000, "1"), NULL, 0, 0, &result), DEVCAP_INVALID,
                  "64 KiB");
    assert_status(devcap_expr(repeated("(", 20000, "a"), NULL, 0, 0, &result), DEVCAP_INVALID,
                  "limit of 100");
    assert_status(devcap_expr(repeated("a//", 20000, "a"), NULL, 0, 0, &result), DEVCAP_INVALID,
                  "limit of 100");
    assert_status(devcap_expr(repeated("x%d*", 9000, "1"), NULL, 0, 0, &result), DEVCAP_INVALID,
                  "64 MiB");
    const char *wide = repeated("a*x%d+", 2000, "1");
    assert_status(devcap_expr(wide, &(devcap_substitution){"a", wide}, 1, 0, &result),
                  DEVCAP_INVALID, "1,000,000");
}

#define SHAPES(...)                                                                                \
    .shapes = (const char *[]){__VA_ARGS__}, .shape_count = LENGTH(((const char *[]){__VA_ARGS__}))

TEST(flops_are_those_of_pytorchs_counter)
{
    const struct {
        devcap_operation operation;
        const char *count;
    } rows[] = {
        {{"mm", SHAPES("2,3", "3,2")}, "24"},
        {{"aten::_scaled_mm.out", SHAPES("(2, 3)", "[3,2]", "()", "1")}, "24"},
        {{"mm", SHAPES("0x3", "3x2")}, "0"},
        {{"addmm", SHAPES("4,5", "5,4")}, "160"},
        {{"aten.addmm.default", SHAPES("1,4", "4,5", "5,4")}, "160"},
        {{"bmm", SHAPES("10,4,5", "10,5,4")}, "1600"},
        {{"baddbmm", SHAPES("3,2,5", "3,2,4", "3,4,5")}, "240"},
        {{"attention", SHAPES("2,8,128,64", "2,8,256,64", "2,8,256,64")}, "134217728"},
        {{"convolution", SHAPES("1,3,224,224", "64,3,7,7", "64"), .stride = "2", .padding = "3"},
         "236027904"},
        {{"_convolution", SHAPES("2,8,10,10", "16,2,3,3"), .groups = "4"}, "73728"},
        {{"conv", SHAPES("1,4,5,5", "4,3,3,3"), .groups = "2", .transposed = true}, "5400"},
        {{"conv", SHAPES("2,2,2", "2,2,2"), .transposed = true}, "64"},
        {{"conv", SHAPES("2,3,3", "2,2,2"), .stride = "1,1", .transposed = true}, "96"},
        {{"conv", SHAPES("1,1,9,9", "1,1,3,3"), .stride = "1,2", .dilation = "2,1"}, "360"},
        {{"mm", SHAPES("(b+1)*2,k", "k,n")}, "2 * k * n * (2 + 2 * b)"},
        {{"conv", SHAPES("n,1,w", "1,1,3"), .stride = "2"}, "6 * n * (1 + FloorDiv(-3 + w, 2))"},
    };
    for (size_t i = 0; i < LENGTH(rows); i++) {
        int64_t flops;
        char *formula;
        assert_ok(devcap_flops(&rows[i].operation, &flops, &formula));
        assert_string_equal(formula, rows[i].count);
        assert_int_equal(flops, strchr(formula, '*') ? -1 : strtoll(formula, NULL, 10));
        free(formula);
    }
}

TEST(an_impossible_shape_is_an_error_that_says_which_size)
{
    const struct {
        devcap_operation operation;
        const char *reason;
    } rows[] = {
        {{"mm", SHAPES("2,3", "4,2")}, "size 2 of shape 1 (2,3) differs from size 1 of shape 2"},
        {{"mm", SHAPES("2,k", "4,2")}, "differs"},
        {{"mm", SHAPES("2,3")}, "at least 2"},
        {{"mm", SHAPES("2,3,1", "3,2")}, "must have 2 sizes"},
        {{"mm", SHAPES("2,-3", "-3,2")}, "size 2 of the shape `2,-3`"},
        {{"mm", SHAPES("1/2,3", "3,2")}, "whole number"},
        {{"mm", SHAPES("2,,3", "3,2")}, "column 3"},
        {{"mm", SHAPES("2xx3", "3,2")}, "column 3"},
        {{"mm", SHAPES("[2,3", "3,2")}, "closing bracket"},
        {{"mm", SHAPES("1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1", "3,2")}, "too many sizes"},
        {{"mm", SHAPES("2,3", "3,2"), .stride = "2"}, "no settings"},
        {{"addmm", SHAPES("3", "4,5", "5,4")}, "size 1 of shape 1"},
        {{"addmm", SHAPES("1,1,1", "4,5", "5,4")}, "must have 2 sizes"},
        {{"bmm", SHAPES("10,4,5", "9,5,4")}, "size 1 of shape 1"},
        {{"attention", SHAPES("2,8,1,64", "2,4,2,64", "2,4,2,64")}, "size 2 of shape 1"},
        {{"attention", SHAPES("2,8,1,64", "2,8,2,64", "2,8,3,64")}, "size 3 of shape 2"},
        {{"conv", SHAPES("1,3,4,4", "8,3,5,5")}, "kernel is larger"},
        {{"conv", SHAPES("1,4,8,8", "8,3,3,3")}, "groups times"},
        {{"conv", SHAPES("1,4,8,8", "7,2,3,3"), .groups = "2"}, "must divide"},
        {{"conv", SHAPES("1,3,8,8", "8,3,3,3"), .stride = "0"}, "from 1 up"},
        {{"conv", SHAPES("1,3,8,8", "8,3,3,3"), .padding = "1,1,1"}, "1 or 2 values"},
    };
    int64_t flops;
    for (size_t i = 0; i < LENGTH(rows); i++)
        assert_status(devcap_flops(&rows[i].operation, &flops, NULL), DEVCAP_INVALID,
                      rows[i].reason);
}

TEST(neither_an_uncountable_operator_nor_an_overflow_is_a_number)
{
    int64_t flops;
    const devcap_operation add = {"aten::add", SHAPES("2", "2")};
    const devcap_operation huge = {"mm", SHAPES("2097152,2097152", "2097152,2097152")};
    assert_status(devcap_flops(&add, &flops, NULL), DEVCAP_NOT_IMPLEMENTED, "not countable");
    assert_int_equal(flops, -1);
    assert_status(devcap_flops(&huge, &flops, NULL), DEVCAP_OVERFLOW, "overflow");
    assert_int_equal(flops, -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_print_as_inductor_prints_them),
        cmocka_unit_test(substitution_matches_whole_subtrees_and_passes_assumptions_on),
        cmocka_unit_test(a_malformed_expression_gets_its_column),
        cmocka_unit_test(numbers_are_exact_up_to_64_bits_and_an_error_beyond),
        cmocka_unit_test(an_expression_past_a_limit_is_refused_with_that_limit),
        cmocka_unit_test(flops_are_those_of_pytorchs_counter),
        cmocka_unit_test(an_impossible_shape_is_an_error_that_says_which_size),
        cmocka_unit_test(neither_an_uncountable_operator_nor_an_overflow_is_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
