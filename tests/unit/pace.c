/* The time left, from made-up times. */
#include "reports/pace.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) static void name(G_GNUC_UNUSED void **state)

/* The first case ends after a start-up of 100 s. */
static struct pace after(size_t ended, size_t total, double each)
{
    struct pace pace = {0};

    pace_note(&pace, 0, 1, FALSE, 0);
    for (size_t i = 1; i <= ended; i++)
        pace_note(&pace, i, total, TRUE, 100 + (i - 1) * each);
    return pace;
}

static void assert_says(struct pace pace, const char *wanted)
{
    g_autofree char *line = pace_describe(&pace, 1);

    assert_string_equal(line, wanted);
}

/* How many lines a whole run logs. */
static unsigned count_log_lines(size_t total, double each)
{
    struct pace pace = {0};
    unsigned lines = 0;

    for (size_t i = 1; i <= total; i++) {
        pace_note(&pace, i, total, TRUE, i * each);
        lines += pace_take_log_line(&pace);
    }
    return lines;
}

TEST(the_time_left_follows_the_cases_after_the_first)
{
    assert_says(after(11, 51, 1), "11/51 cases, 1 failed, about 40 s left");
    assert_says(after(11, 200, 1), "11/200 cases, 1 failed, about 3 min left");
    assert_says(after(2, 92, 60), "2/92 cases, 1 failed, about 1.5 h left");
    assert_says(after(999, 1000, 0.1), "999/1000 cases, 1 failed, about 1 s left");
}

TEST(no_time_is_shown_for_a_short_run_or_too_soon_or_at_the_end)
{
    assert_says(after(50, 90, 0.1), "50/90 cases, 1 failed");
    assert_says(after(1, 200, 60), "1/200 cases, 1 failed");
    assert_says(after(10, 9000, 0.1), "10/9000 cases, 1 failed");
    assert_says(after(60, 60, 1), "60/60 cases, 1 failed");
}

TEST(cases_that_were_skipped_at_once_do_not_flatter_the_rate)
{
    struct pace pace = {0};

    pace_note(&pace, 500, 532, FALSE, 0);
    pace_note(&pace, 501, 532, TRUE, 2);
    pace_note(&pace, 502, 532, TRUE, 4);
    assert_says(pace, "502/532 cases, 1 failed, about 60 s left");
}

TEST(before_a_second_level_the_time_is_a_lower_bound)
{
    struct pace pace = after(11, 51, 1);

    pace.may_grow = TRUE;
    assert_says(pace, "11/51 cases, 1 failed, at least 40 s left");
}

TEST(a_log_gets_no_line_of_a_short_run_and_few_of_a_long_one)
{
    assert_int_equal(count_log_lines(35, 1), 0);
    assert_int_equal(count_log_lines(50, 1), 1);
    assert_in_range(count_log_lines(3600, 1), 12, 16);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_time_left_follows_the_cases_after_the_first),
        cmocka_unit_test(no_time_is_shown_for_a_short_run_or_too_soon_or_at_the_end),
        cmocka_unit_test(cases_that_were_skipped_at_once_do_not_flatter_the_rate),
        cmocka_unit_test(before_a_second_level_the_time_is_a_lower_bound),
        cmocka_unit_test(a_log_gets_no_line_of_a_short_run_and_few_of_a_long_one),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
