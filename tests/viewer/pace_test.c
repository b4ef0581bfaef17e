/* The scenery's speed. */
#include "base/text.h"
#include "tests/unit.h"
#include "viewer/content/pace.h"

/* The levels here last a minute, and have a spawn every half second. */
#define DURATION 60.0
#define SPAWN_GAP_SECONDS 0.5
#define DROP_START 20.0
#define DROP_END 40.0

/* The flight time of the spawn that appears at a time. */
typedef double flight_at(double time);

static wb_pace measure(flight_at *flight, bool loops) {
    wb_buffer text = {0};
    wb_append_format(&text,
                     "{\"format\": \"warpbeat.level\", \"version\": 2, \"loop\": %s, \"depth\": 3,"
                     "\"track\": {\"duration\": %g}, \"route\": [],"
                     "\"ship\": {\"radius\": 0.03, \"max_speed\": 2, \"acceleration\": 30},"
                     "\"prototypes\": {\"coin\": {\"role\": \"pickup\", \"radius\": 0.03}}, \"spawns\": [",
                     loops ? "true" : "false", DURATION);
    for (int i = 0; i * SPAWN_GAP_SECONDS < DURATION; i++) {
        double appear = i * SPAWN_GAP_SECONDS;
        wb_append_format(
            &text, "%s{\"id\": \"%d\", \"appear\": %g, \"time\": %g, \"x\": 0.5, \"prototype\": \"coin\"}",
            i > 0 ? "," : "", i, appear, appear + flight(appear));
    }
    wb_append_format(&text, "]}");
    wb_level *level = wb_level_load(text.items, text.count, NULL, 0);
    assert_non_null(level);
    wb_pace pace = wb_measure_pace(level);
    wb_level_free(level);
    free(text.items);
    return pace;
}

static double steady_but_for_one(double time) {
    return time == DROP_START ? 0.6 : 1.8;
}

static double drop_in_the_middle(double time) {
    return time >= DROP_START && time < DROP_END ? 1 : 2.5;
}

static double drop_at_the_end(double time) {
    return time >= DROP_END ? 1 : 2.5;
}

TEST(at_one_speed_the_travel_is_the_clock) {
    wb_pace pace = measure(steady_but_for_one, false);
    for (int second = -5; second < DURATION + 5; second++) {
        assert_near(wb_pace_travel(&pace, second), second, 0);
        assert_near(wb_pace_speed(&pace, second), 1 / 1.8, 1e-9);
    }
    wb_pace_free(&pace);
}

TEST(the_scenery_rushes_and_drifts_with_the_spawns) {
    wb_pace pace = measure(drop_in_the_middle, false);
    assert_near(wb_pace_speed(&pace, 10), 1 / 2.5, 1e-6);
    assert_near(wb_pace_speed(&pace, 30), 1, 1e-6);
    assert_near(wb_pace_speed(&pace, DURATION + 5), 1 / 2.5, 1e-6);
    double depths = (wb_pace_travel(&pace, 35) - wb_pace_travel(&pace, 25)) * pace.typical_speed;
    assert_near(depths, 10, 1e-6);
    wb_pace_free(&pace);
}

static void check_smooth_and_invertible(bool loops) {
    enum { FRAME_RATE = 60 };
    wb_pace pace = measure(drop_at_the_end, loops);
    for (int frame = -10 * FRAME_RATE; frame < 3 * DURATION * FRAME_RATE; frame++) {
        double clock = (double)frame / FRAME_RATE;
        assert_near(wb_pace_speed(&pace, clock + 1.0 / FRAME_RATE), wb_pace_speed(&pace, clock), 0.01);
        assert_near(wb_pace_clock(&pace, wb_pace_travel(&pace, clock)), clock, 1e-9);
    }
    assert_near(wb_pace_speed(&pace, DURATION + 10), loops ? 1 / 2.5 : 1, 1e-6);
    wb_pace_free(&pace);
}

TEST(the_speed_never_jumps_even_at_a_seam) {
    check_smooth_and_invertible(false);
    check_smooth_and_invertible(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_one_speed_the_travel_is_the_clock),
        cmocka_unit_test(the_scenery_rushes_and_drifts_with_the_spawns),
        cmocka_unit_test(the_speed_never_jumps_even_at_a_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
