/* The library that games link, and the game's rules. */
#include "rules/ship/steering.h"
#include "rules/ship/step.h"
#include "tests/level/load.h"
#include "tests/unit.h"

static wb_level *level;
static wb_world world;

/* The spawns of duel.level.json, by index. */
enum { COIN, ROCK, ENEMY, SHOT };

/* `wanted` names all that falls due by that time, each followed by a space. */
static void assert_due(wb_cursor *cursor, double time, const char *wanted) {
    wb_buffer names = {0};
    wb_append(&names, "", 0);
    wb_due due;
    while (wb_cursor_next(cursor, time, &due))
        wb_append_format(&names, "%s ", due.spawn ? due.spawn->id : due.cue->name);
    assert_string_equal(names.items, wanted);
    free(names.items);
}

TEST(the_cursor_gives_each_thing_once) {
    wb_cursor cursor = wb_cursor_at(level, 0);
    assert_due(&cursor, 0.4, "");
    assert_due(&cursor, 0.5, "coin ");
    assert_due(&cursor, 0.1, "");
    assert_due(&cursor, 99, "go rock enemy boss shot ");
    assert_due(&cursor, 100, "");
    cursor = wb_cursor_at(level, 5);
    assert_due(&cursor, 5, "enemy ");
}

TEST(objects_move_as_the_format_says) {
    const wb_spawn *enemy = wb_level_spawn(level, ENEMY);
    assert_near(wb_spawn_position(wb_level_spawn(level, ROCK), 2.25).y, 1.5, 1e-9);
    assert_near(wb_spawn_position(wb_level_spawn(level, SHOT), 7).y, 1, 1e-9);
    assert_near(wb_spawn_position(enemy, 4.5).y, 2.5, 1e-9); /* by length, though the handles are bunched */
    assert_near(wb_spawn_position(enemy, 6).x, 0.5, 1e-9);
    assert_near(wb_spawn_position(enemy, 7.5).y, 1.5, 0.02); /* a quarter of the way, from rest */
    assert_near(wb_spawn_position(enemy, 8).x, 0.2, 1e-9);
    assert_near(wb_level_route(level, 2.15), 0.5 + 0.2 * 0.15625, 1e-9);
    assert_string_equal(wb_level_spawn(level, COIN)->prototype->properties, "{\"worth\":3}");
}

TEST(bars_convert_both_ways_beyond_the_beats) {
    assert_near(wb_level_seconds(level, (wb_position){2, 1.5}), 2.5, 1e-9);
    assert_near(wb_level_seconds(level, (wb_position){3, 1}), 6, 1e-9);
    for (int step = -20; step < 200; step++)
        assert_near(wb_level_seconds(level, wb_level_position(level, step * 0.13)), step * 0.13, 1e-9);
    assert_string_equal(wb_level_section_at(level, 4)->label, "B");
    assert_near(wb_level_since_hit(level, WB_HIT_KICK, 1.25), 0.25, 1e-9);
    assert_near(wb_level_envelope(level, WB_ENVELOPE_LOW, 0.25), 0.25, 1e-9);
}

/* Steers toward `x`, or follows the route if that is NAN. */
static void fly(double until, double x, bool fire) {
    while (wb_world_time(&world) < until) {
        wb_input input;
        if (isnan(x))
            input = wb_autopilot(&world);
        else
            input = wb_steer_to(&world, x);
        input.fire = fire;
        wb_world_step(&world, input, &(wb_world_events){0});
    }
}

TEST(a_parked_ship_is_hit_and_the_autopilot_is_not) {
    wb_world_start(&world, level, 1, 0);
    fly(12, 0.5, false);
    assert_int_equal(world.scoreboard.collected, 1);
    assert_int_equal(world.scoreboard.hits, 2);
    wb_world_start(&world, level, 1, 0);
    fly(12, NAN, false);
    assert_int_equal(world.scoreboard.hits + world.shots_fired, 0);
    assert_int_equal(world.scoreboard.score, 100);
}

TEST(the_ship_stops_on_a_spot) {
    wb_world_start(&world, level, 1, 0);
    for (int step = 1; step < WB_STEP_RATE / 2; step++) {
        fly((double)step / WB_STEP_RATE, 0.9, false);
        assert_true(world.x < 0.9001);
    }
    assert_near(world.x, 0.9, 1e-4);
    assert_near(world.velocity, 0, 1e-3);
}

static int64_t score_passing_at(double x) {
    wb_world_start(&world, level, 1, 0);
    fly(4, x, false);
    return world.scoreboard.score;
}

TEST(closer_calls_score_more) {
    assert_int_equal(score_passing_at(0.7), 0);
    assert_true(score_passing_at(0.62) > 0);
    assert_true(score_passing_at(0.585) > score_passing_at(0.62));
}

static int64_t score_firing_from(double time, double x) {
    wb_world_start(&world, level, 1, (int64_t)4 * WB_STEP_RATE);
    fly(time, x, false);
    fly(9, x, true);
    assert_int_equal(world.scoreboard.destroyed, 1);
    return world.scoreboard.score;
}

TEST(missiles_home_and_a_late_kill_scores_more) {
    int64_t early = score_firing_from(4.6, 0.38);
    assert_true(wb_world_is_removed(&world, wb_level_spawn(level, SHOT)));
    assert_true(score_firing_from(7.4, 0.35) > early);
}

TEST(a_hit_knocks_the_picture_back_and_it_recovers) {
    wb_world_start(&world, level, 1, (int64_t)4 * WB_STEP_RATE);
    fly(4.6, 0.5, false);
    fly(4.65, 0.5, true);
    fly(5.2, 0.5, false);
    const wb_damaged_enemy *damaged = wb_world_damaged_enemy(&world, wb_level_spawn(level, ENEMY));
    assert_true(damaged && damaged->offset.y > 0.05);
    fly(6.4, 0.5, false);
    assert_true(damaged && fabs(damaged->offset.y) < 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_cursor_gives_each_thing_once),
                                       cmocka_unit_test(objects_move_as_the_format_says),
                                       cmocka_unit_test(bars_convert_both_ways_beyond_the_beats),
                                       cmocka_unit_test(a_parked_ship_is_hit_and_the_autopilot_is_not),
                                       cmocka_unit_test(the_ship_stops_on_a_spot),
                                       cmocka_unit_test(closer_calls_score_more),
                                       cmocka_unit_test(missiles_home_and_a_late_kill_scores_more),
                                       cmocka_unit_test(a_hit_knocks_the_picture_back_and_it_recovers)};
    level = load_level("tests/level/duel.level.json");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
