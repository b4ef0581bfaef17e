/* cmocka, and what the unit tests share. They run from the project's root. */
#ifndef WB_TESTS_UNIT_H
#define WB_TESTS_UNIT_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define assert_near(value, wanted, tolerance) \
    do { \
        double found_ = (value); \
        double wanted_ = (wanted); \
        if (!(fabs(found_ - wanted_) <= (tolerance))) \
            fail_msg("%s is %.9g, not %.9g", #value, found_, wanted_); \
    } while (0)

#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
