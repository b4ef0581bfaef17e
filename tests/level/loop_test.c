/* The cursor and the route in a level that loops. */
#include "level/warpbeat-level.h"
#include "tests/level/load.h"
#include "tests/unit.h"

static wb_level *level;

/* Of loop.level.json: its duration, and its spawns by index. */
#define LAP_SECONDS 4.1
enum { EARLY, HELD, LATE, SPAWNS };

/* `wanted` has all that falls due by that time, each as its name, its lap and a space. */
static void assert_due(wb_cursor *cursor, double time, const char *wanted) {
    wb_buffer names = {0};
    wb_append(&names, "", 0);
    wb_due due;
    while (wb_cursor_next(cursor, time, &due)) {
        long lap = lround(wb_cursor_lap_start(cursor, &due) / LAP_SECONDS);
        wb_append_format(&names, "%s:%ld ", due.spawn ? due.spawn->id : due.cue->name, lap);
    }
    assert_string_equal(names.items, wanted);
    free(names.items);
}

static void assert_in_flight(double time, const char *wanted) {
    wb_cursor cursor = wb_cursor_at(level, time);
    assert_due(&cursor, time, wanted);
}

TEST(each_spawn_enters_once_a_lap_and_on_time) {
    enum { LAPS = 500, FRAME_RATE = 60 };
    const double start = 0.3; /* the previous lap's have left */
    int next_laps[SPAWNS] = {[EARLY] = 1};
    wb_cursor cursor = wb_cursor_at(level, start);
    for (int frame = 0; frame < LAPS * LAP_SECONDS * FRAME_RATE; frame++) {
        double time = start + (double)frame / FRAME_RATE;
        wb_due due;
        while (wb_cursor_next(&cursor, time, &due)) {
            if (!due.spawn)
                continue;
            double lap_start = wb_cursor_lap_start(&cursor, &due);
            assert_near(lap_start, next_laps[due.spawn->index] * LAP_SECONDS, 1e-9);
            assert_near(time - lap_start, due.spawn->appear, 1.001 / FRAME_RATE);
            next_laps[due.spawn->index]++;
        }
    }
    assert_int_equal(next_laps[EARLY], LAPS + 1);
    assert_int_equal(next_laps[HELD], LAPS);
    assert_int_equal(next_laps[LATE], LAPS);
}

TEST(a_negative_appear_enters_before_the_seam) {
    wb_cursor cursor = wb_cursor_at(level, 1);
    assert_due(&cursor, 2.595, "held:0 late:0 ");
    assert_due(&cursor, 2.605, "early:1 ");
    assert_due(&cursor, 4.11, "top:1 ");
}

TEST(a_seek_finds_what_is_in_flight_from_both_sides_of_the_seam) {
    assert_in_flight(0, "late:-1 early:0 top:0 ");
    assert_in_flight(4, "late:0 early:1 ");
    assert_in_flight(1000 * LAP_SECONDS + 0.1, "late:999 early:1000 ");
    assert_in_flight(-0.1, "late:-1 early:0 ");
}

TEST(going_back_repeats_nothing_until_there_is_a_new_cursor) {
    wb_cursor cursor = wb_cursor_at(level, 5);
    assert_due(&cursor, 7, "held:1 late:1 early:2 ");
    assert_due(&cursor, 1, "");
    assert_due(&cursor, 7, "");
    cursor = wb_cursor_at(level, 1);
    assert_due(&cursor, 1, "held:0 ");
}

TEST(a_step_of_several_laps_loses_nothing) {
    wb_cursor cursor = wb_cursor_at(level, 1);
    assert_due(&cursor, 12.4,
               "held:0 late:0 early:1 top:1 held:1 late:1 early:2 top:2 held:2 late:2 early:3 top:3 ");
}

TEST(a_spawn_with_a_duration_is_in_flight_until_that_ends) {
    assert_near(wb_level_spawn(level, HELD)->duration, 1.5, 0);
    assert_in_flight(LAP_SECONDS + 3.49, "held:1 late:1 early:2 ");
    assert_in_flight(LAP_SECONDS + 3.51, "late:1 early:2 ");
}

TEST(the_route_is_the_same_in_every_lap) {
    for (int lap = -2; lap < 5; lap++) {
        assert_near(wb_level_route(level, lap * LAP_SECONDS), 0.25, 1e-9);
        assert_near(wb_level_route(level, lap * LAP_SECONDS + 1.5), 0.5, 1e-9);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_spawn_enters_once_a_lap_and_on_time),
        cmocka_unit_test(a_negative_appear_enters_before_the_seam),
        cmocka_unit_test(a_seek_finds_what_is_in_flight_from_both_sides_of_the_seam),
        cmocka_unit_test(going_back_repeats_nothing_until_there_is_a_new_cursor),
        cmocka_unit_test(a_step_of_several_laps_loses_nothing),
        cmocka_unit_test(a_spawn_with_a_duration_is_in_flight_until_that_ends),
        cmocka_unit_test(the_route_is_the_same_in_every_lap),
    };
    level = load_level("tests/level/loop.level.json");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
