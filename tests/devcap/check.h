/* cmocka, and assertions on a status with its reason. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <devcap/devcap.h>
#include <stdlib.h>
#include <string.h>

#define LENGTH(array) (sizeof(array) / sizeof *(array))
#define TEST(name) static void name(__attribute__((unused)) void **state)

#define assert_status(call, expected, reason)                                                      \
    do {                                                                                           \
        devcap_status got = (call);                                                                \
        if (got != (expected) || !strstr(devcap_why(), reason))                                    \
            fail_msg("%s gave %d, \"%s\"; expected %d, \"%s\"", #call, got, devcap_why(),          \
                     expected, reason);                                                            \
    } while (0)
#define assert_ok(call) assert_status(call, DEVCAP_OK, "")
