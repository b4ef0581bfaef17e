#include "base/numbers.h"
#include "base/random.h"
#include "base/statistics.h"
#include "tests/unit.h"

enum { MOST_VALUES = 300, ROUNDS = 2000 };

static void assert_as_sorted(double *values, size_t count, double share) {
    double sorted[MOST_VALUES];
    memcpy(sorted, values, count * sizeof *values);
    wb_sort(sorted, count, sizeof *sorted, wb_compare_doubles);
    assert_near(wb_quantile(values, count, share), wb_sample_at(sorted, count, share * ((double)count - 1)),
                0);
    wb_sort(values, count, sizeof *values, wb_compare_doubles);
    assert_memory_equal(values, sorted, count * sizeof *values);
}

TEST(a_quantile_is_what_sorting_would_give) {
    for (uint64_t round = 0; round < ROUNDS; round++) {
        uint64_t key = wb_key(1, round);
        size_t count = 1 + (size_t)(wb_random(key, 0) * MOST_VALUES);
        double kinds = round % 2 ? 3 : 1e6; /* with few kinds, most values are equal to others */
        double values[MOST_VALUES];
        for (size_t i = 0; i < count; i++)
            values[i] = floor(wb_random(key, 2 + i) * kinds);
        double shares[] = {0, 0.5, 1, wb_random(key, 1)};
        assert_as_sorted(values, count, shares[round / 2 % WB_COUNT(shares)]);
    }
}

TEST(the_quantile_of_nothing_is_0) {
    assert_near(wb_quantile(NULL, 0, 0.5), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quantile_is_what_sorting_would_give),
        cmocka_unit_test(the_quantile_of_nothing_is_0),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
