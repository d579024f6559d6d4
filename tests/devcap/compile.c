/* Targets, names and compile errors, with the real NVRTC and no device. */
#include "check.h"

#include <devcap/compile.h>
#include <stdio.h>

TEST(the_clamp_rule_is_cupys)
{
    static const struct {
        int capability, requested, major, minor;
        const char *target;
    } rows[] = {
        {80, false, 13, 0, "sm_80"},      {120, false, 12, 4, "sm_90"},
        {87, false, 11, 4, "compute_87"}, {100, true, 12, 4, "compute_100"},
        {70, false, 13, 0, "sm_70"},      {62, false, 13, 0, "sm_62"},
        {72, false, 13, 0, "sm_72"},      {75, false, 13, 0, "sm_75"},
        {130, false, 10, 2, "sm_75"},     {130, false, 11, 0, "sm_80"},
        {130, false, 11, 7, "sm_86"},     {130, false, 11, 8, "sm_90"},
        {130, false, 12, 7, "sm_90"},     {130, false, 12, 8, "sm_120"},
        {130, false, 12, 9, "sm_121"},
    };
    for (size_t i = 0; i < LENGTH(rows); i++) {
        devcap_target target = devcap_clamped_target(rows[i].capability, rows[i].requested,
                                                     rows[i].major, rows[i].minor);
        assert_string_equal(target.name, rows[i].target);
    }
}

TEST(a_kernel_name_is_an_ascii_identifier)
{
    static const char *const invalid[] = {"",     "0_invalid", "a b",     "a$b",
                                          "a\nb", "name\n",    "\xc3\xa9"};
    assert_true(devcap_is_kernel_name("valid_name_1"));
    for (size_t i = 0; i < LENGTH(invalid); i++)
        assert_false(devcap_is_kernel_name(invalid[i]));
}

TEST(a_requested_architecture_gives_a_cubin_or_ptx)
{
    static const char *const rows[][3] = {{"80", "sm_80", "\177ELF"},
                                          {"90a", "sm_90a", "\177ELF"},
                                          {"compute_75", "compute_75", "//"}};
    for (size_t i = 0; i < LENGTH(rows); i++) {
        devcap_binary *binary;
        assert_ok(devcap_compile(&(devcap_source){"", .arch = rows[i][0]}, &binary, NULL));
        assert_string_equal(binary->target.name, rows[i][1]);
        assert_memory_equal(binary->image, rows[i][2], strlen(rows[i][2]));
        free(binary);
    }
}

TEST(a_wrong_architecture_or_option_is_an_error)
{
    static const char *many[1100];
    devcap_binary *binary;
    for (size_t i = 0; i + 1 < LENGTH(many); i++)
        many[i] = "-w";
    assert_status(devcap_compile(&(devcap_source){"", .arch = "hopper"}, &binary, NULL),
                  DEVCAP_INVALID, "hopper");
    assert_status(devcap_compile(&(devcap_source){"", .arch = "83"}, &binary, NULL),
                  DEVCAP_COMPILE_FAILED, "architecture");
    assert_status(devcap_compile(&(devcap_source){"", .options = many}, &binary, NULL),
                  DEVCAP_INVALID, "limit of 1024");
    devcap_source source = {"", NULL, (const char *[]){"-arch=sm_90", NULL}, "80"};
    assert_status(devcap_compile(&source, &binary, NULL), DEVCAP_INVALID, "as `arch`");
    source.options = (const char *[]){"-dlto", NULL};
    assert_status(devcap_compile(&source, &binary, NULL), DEVCAP_INVALID, "no cubin");
    assert_null(binary);
}

TEST(a_compile_error_survives_serialisation_whole_and_never_in_part)
{
    devcap_binary *binary;
    devcap_compile_error *error, *copy;
    const devcap_source source = {"a", NULL, (const char *[]){"-DA=1 2", NULL}, "80"};
    assert_status(devcap_compile(&source, &binary, &error), DEVCAP_COMPILE_FAILED, "kern.cu(1)");

    char *bytes;
    size_t size;
    assert_ok(devcap_compile_error_serialize(error, &bytes, &size));
    for (size_t cut = 0; cut < size; cut++)
        assert_status(devcap_compile_error_deserialize(bytes, cut, &copy), DEVCAP_INVALID, "whole");
    assert_ok(devcap_compile_error_deserialize(bytes, size, &copy));
    assert_string_equal(copy->log, error->log);
    assert_string_equal(copy->source, "a");
    assert_string_equal(copy->name, "kern.cu");
    assert_string_equal(copy->backend, "nvrtc");
    assert_string_equal(copy->options[0], "-DA=1 2");
    assert_string_equal(copy->options[1], "-ftz=true");
    assert_string_equal(copy->options[2], "-arch=sm_80");
    assert_null(copy->options[3]);
    free(bytes);
    free(copy);
    free(error);
}

TEST(a_dump_numbers_the_lines_to_one_width)
{
    const devcap_compile_error error = {"log", "a\n\n\n\n\n\n\n\n\nj", "k.cu", "nvrtc",
                                        (const char *[]){"-a", "-b", NULL}};
    char *dump;
    assert_ok(devcap_compile_error_dump(&error, &dump));
    assert_string_equal(dump, "NVRTC compilation error: log\nname: k.cu\noptions: -a -b\nsource:\n"
                              "01 a\n02 \n03 \n04 \n05 \n06 \n07 \n08 \n09 \n10 j\n");
    free(dump);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_clamp_rule_is_cupys),
        cmocka_unit_test(a_kernel_name_is_an_ascii_identifier),
        cmocka_unit_test(a_requested_architecture_gives_a_cubin_or_ptx),
        cmocka_unit_test(a_wrong_architecture_or_option_is_an_error),
        cmocka_unit_test(a_compile_error_survives_serialisation_whole_and_never_in_part),
        cmocka_unit_test(a_dump_numbers_the_lines_to_one_width),
    };
    setenv("DEVCAP_CACHE_IN_MEMORY", "1", 1);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
