/* What tells two outputs apart, and what does not. */
#include "harness/judge/mask.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

#include <cmocka.h>

#define TEST(name) static void name(G_GNUC_UNUSED void **state)
#define IGNORING(...) mask_new((const char *const[]){__VA_ARGS__, NULL}, NULL)

static void check(const struct mask *mask, const char *text, const char *expected)
{
    g_autofree char *masked = mask_apply(mask, text);

    assert_string_equal(masked, expected);
}

TEST(what_differs_from_run_to_run_is_masked)
{
    static const char *const cases[][2] = {
        {"2026-03-01 12:00:59,123 INFO 8 GPUs", "<time> INFO 8 GPUs"},
        {"INFO 03-01 00:18:00 [cuda.py:12] sm_90", "INFO <time> [cuda.py:12] sm_90"},
        {"{\"t\": \"2026-03-01T12:00:59.1Z\"}", "{\"t\": \"<time>Z\"}"},
        {"Sun Mar  1 12:00:59 2026", "<time> 2026"},
        {"[12:00:59] runs/20260301_120059/", "[<time>] runs/<time>/"},
        {"I0301 12:00:59.123456  4242 a.cc:7] 2", "I<time> a.cc:7] 2"},
        {"W0000 00:00:1772366459.123456     42 a.cc:7] 2", "W<time> a.cc:7] 2"},
        {"[rank0]:[W301 12:00:59.123456789 a.cpp:7] x", "[rank0]:[W<time> a.cpp:7] x"},
        {"took 12 ms, 80 GiB", "took<time>, 80 GiB"},
        {"load time =    9.51 ms", "load time =<time>"},
        {"Loaded 3 shards in 2 seconds", "Loaded 3 shards in <time>"},
        {"elapsed=0.5, time: 9.5367431640625e-07", "elapsed=<time>, time: <time>"},
        {"elapsed 0:00:01.250000", "elapsed <time>"},
        {"==== 2 passed in 61.02s (0:01:01) ====", "<time>2 passed in <time>"},
        {"Ran 3 tests in 0.001s", "Ran 3 tests in <time>"},
        {"[       OK ] Gpu.Count (12 ms)", "[       OK ] Gpu.Count (<time>)"},
        {"real\t0m0.003s", "real\t<time>"},
        {"\r  0%| | 0/2 [00:00<?, ?it/s]\r 50%|# | 1/2 [00:01<00:01,  1.10s/it]"
         "\r100%|##| 2/2 [00:01<00:00, 19.9it/s, loss=0.25]  \n",
         "\r100%|##| 2/2 [<time>, loss=0.25]\n"},
        {"(pid=4242) PID: 71, \"pid\": 99", "(pid=<pid>) PID: <pid>, \"pid\": <pid>"},
        {"process id 4242, thread_id=4243", "process id <pid>, thread_id=<pid>"},
        {"box:4242:4250 [1] NCCL INFO", "box:<pid> [1] NCCL INFO"},
        {"==42==ERROR: on address 0x602000000014 at pc 0x0000004011d6",
         "==<pid>==ERROR: on address <address> at pc <address>"},
        {"<Gpu object at 0x1c3e2a0> 0x7f3a5c0012f0", "<Gpu object at <address>> <address>"},
        {"Thread 0x0000ffff8a2b1f20", "Thread <address>"},
        {"/tmp/tmp_k3x9abq/sm_90.cubin /a/tmpabcdefgh.py",
         "/tmp/tmp<name>/sm_90.cubin /a/tmp<name>.py"},
        {"/tmp/tmp.Ab3dEf9hIj /tmp/app-x7KqP2.log", "/tmp/tmp.<name> /tmp/app-<name>.log"},
        {"/dev/shm/gpufault-abcdef/lib", "/dev/shm/gpufault-<name>/lib"},
        {"/tmp/pytest-of-me/pytest-12/a0", "/tmp/pytest-of-me/pytest-<name>/a0"},
    };
    g_autoptr(Mask) mask = mask_new(NULL, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        check(mask, cases[i][0], cases[i][1]);
}

TEST(a_number_that_may_be_an_answer_stays)
{
    static const char *const answers[] = {
        "85045477376 bytes, 79.2 GiB, took 1.5 GiB, took 1.125 GiB, 1932735283.1999998",
        "CUDA 12.4, driver 550.54.15, runtime: 12.4, at compile time: 12.4, 2.10.0.dev20260301",
        "released 2026-03-01; cc 9.0 (9, 0) sm_90a gfx90a:sramecc+:xnack- 132 SMs in 8 GPUs",
        "00:1e.0 0000:00:04.0 00000000:18:00.0 0000:18:00 00:18:00 00:18:00.0 0:18:00.0",
        "PCI address 01:18:00, 12:34:56:78:90:12",
        "1980 MHz, clock 1980000, 1755000000.0 Hz, 3350.00 GB/s, 133800000000000 FLOPS",
        "0x233010de 0x10de flags 0xffffffffffff 0x7fffffffffff 0x13cd200000 0x9b3a5c0012f0aa17",
        "at 0x1000, on unknown address 0x000000000000, (nil)",
        "timeout: 5 s\ntime limit = 2.50 s\nmax time 3.25 ms\ntimed out after 2.5 s",
        "retrying in 1.5 s\nestimated time: 1.25 ms\ngemm: 1.25 ms\ntimeout 00:10:30",
        "GPU-8f6c2a10-1234-5678-9abc-123456789012 process 3 of 8, tid 31, VID 10de PID 2330",
        "process_id=1, thread id 31, pid 7",
        "rapid 5, maxGridSize[1]: 65535, 2 L40S and two 3090s",
        "/tmp/k-gfx942 /tmp/k-gfx90a.o /tmp/k-Hopper /tmp/k_ampere /tmp/k-H100x8 /tmp/k-sm120a",
        "/tmp/k-232448 /tmp/myKernelSm90 /a/tmp_sm90_v2 /opt/k-x7KqP2",
        "\rusing the GPU\rusing the CPU\n",
    };
    g_autoptr(Mask) mask = mask_new(NULL, NULL);

    for (size_t i = 0; i < G_N_ELEMENTS(answers); i++)
        check(mask, answers[i], answers[i]);
}

TEST(seconds_since_1970_are_a_clock_only_if_they_are_now_and_no_size)
{
    g_autoptr(Mask) mask = mask_new(NULL, NULL);
    long now = time(NULL);
    g_autofree char *clocks = g_strdup_printf("%ld.25 %ld123456789 time=%ld", now, now, now);
    g_autofree char *others = g_strdup_printf("%ld bytes, %ld.0, %ld.25", now, now, now - 1000000);

    check(mask, clocks, "<time> <time> time=<time>");
    check(mask, others, others);
}

TEST(what_is_ignored_is_matched_as_printed_and_takes_its_blank_line_along)
{
    g_autoptr(Mask) mask = IGNORING("^warning.*", "seed \\d+", "pid 42 is .", "(?s)<<.*>>", "x*");

    check(mask, "a\nwarning: b\n\nc seed 12\n", "a\n\nc \n");
    check(mask, "pid 42 is \u00e9!\n<<\n1\n>>\n", "!\n");
}

TEST(a_bad_regex_is_refused_by_name)
{
    g_autoptr(GError) error = NULL;

    assert_null(mask_new((const char *const[]){"good", "b(ad", NULL}, &error));
    assert_non_null(strstr(error->message, "b(ad"));
}

TEST(any_bytes_become_utf8)
{
    g_autoptr(Mask) mask = IGNORING("z\xff");

    check(mask, NULL, "");
    check(mask, "\xc3 pid 42 z\xff.", "\ufffd pid <pid> .");
}

/* Quadratic time would take minutes. */
TEST(a_long_line_is_masked_to_its_end)
{
    static const char *const pieces[] = {"1",        " ",      "took ",  "/tmp/a-",
                                         "\r[00:00", "pid 1 ", "\u00e9 "};
    g_autoptr(Mask) mask = IGNORING("\u00e9");

    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++) {
        g_autoptr(GString) text = g_string_new(NULL);

        while (text->len < 1 << 18)
            g_string_append(text, pieces[i]);
        g_autofree char *masked = mask_apply(mask, g_string_append(text, "\u00e9 took 1 s")->str);
        assert_true(g_str_has_suffix(masked, " took<time>"));
        assert_null(strstr(masked, "\u00e9"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_differs_from_run_to_run_is_masked),
        cmocka_unit_test(a_number_that_may_be_an_answer_stays),
        cmocka_unit_test(seconds_since_1970_are_a_clock_only_if_they_are_now_and_no_size),
        cmocka_unit_test(what_is_ignored_is_matched_as_printed_and_takes_its_blank_line_along),
        cmocka_unit_test(a_bad_regex_is_refused_by_name),
        cmocka_unit_test(any_bytes_become_utf8),
        cmocka_unit_test(a_long_line_is_masked_to_its_end),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
