/* The keys game in the viewer: late events, pauses, the autopilot and playbacks. */
#include "tests/level/load.h"
#include "tests/unit.h"
#include "viewer/games/keys/performance.h"
#include "viewer/games/list.h"

static wb_content content;
static wb_playthrough game;
static wb_controls controls;

/* Of tests/rules/keys.level.json. Its lane 1 has a hold from 2 s to 3 s, and lane 0 a tap at 4 s. */
#define LAP_SECONDS 6.0004
enum { JUDGEMENTS_IN_LAP = 31 };

static void start(double time, bool autopilot) {
    wb_playthrough_open(&game, &wb_keys_viewer_game, &content);
    game.autopilot = autopilot;
    controls = (wb_controls){0};
    wb_playthrough_start(&game, time);
}

static void advance(double clock) {
    wb_playthrough_advance(&game, clock, &controls);
}

static void set_key(int lane, bool is_down, double clock) {
    controls.is_lane_down[lane] = is_down;
    wb_performance_press(&game, lane, is_down, clock);
}

/* Also checks that the recording leads to it. */
static wb_keys_score score(void) {
    json_t *json = wb_performance_replay_json(&game);
    wb_keys_replay replay;
    assert_true(wb_keys_replay_from_json(json, content.level, &replay, &(wb_error){0}));
    wb_keys_score replayed = wb_keys_replay_score(&replay, content.level);
    assert_memory_equal(&replayed, &wb_performance_of(&game)->judge.score, sizeof replayed);
    WB_CLEAR(&replay.events);
    json_decref(json);
    return replayed;
}

TEST(the_autopilot_is_perfect_lap_after_lap_at_any_frame_rate) {
    enum { LAPS = 20 };
    const double end = LAPS * LAP_SECONDS + 0.2;
    const int frame_counts[] = {1, 77, 9000};
    for (size_t i = 0; i < WB_COUNT(frame_counts); i++) {
        start(0, true);
        for (int frame = 1; frame <= frame_counts[i]; frame++)
            advance(end * frame / frame_counts[i]);
        assert_int_equal(game.laps_done, LAPS);
        assert_int_equal(score().counts[WB_PERFECT], LAPS * JUDGEMENTS_IN_LAP + 2);
        assert_int_equal(score().combo, score().counts[WB_PERFECT]);
        assert_int_equal(score().error_sum, 0);
    }
}

TEST(a_press_that_arrives_after_its_note_was_called_a_miss_still_hits) {
    start(3.9, false);
    advance(4.2);
    assert_int_equal(score().counts[WB_MISS], 1);
    set_key(0, true, 4.01);
    advance(4.21);
    assert_int_equal(score().counts[WB_MISS], 0);
    assert_int_equal(score().error_sum, 10);
}

static void pause_in_a_hold(void) {
    start(1.9, false);
    set_key(1, true, 2);
    advance(2.4);
    controls.is_lane_down[1] = false;
    wb_playthrough_lead_in(&game);
    assert_near(game.time, 0.9, 1e-9);
    assert_near(wb_playthrough_place(&game), 2.4, 1e-9);
    advance(1);
}

TEST(a_hold_outlasts_a_pause_if_its_key_is_down_again_in_time) {
    pause_in_a_hold();
    set_key(1, true, 1.1);
    set_key(1, false, 1.2);
    set_key(1, true, 2);
    advance(2.9);
    set_key(1, false, 3);
    assert_int_equal(score().counts[WB_PERFECT], 2);
    assert_int_equal(score().broken_holds + score().strays, 0);

    pause_in_a_hold();
    advance(2.41);
    assert_int_equal(score().broken_holds, 1);
}

TEST(the_autopilot_takes_over_and_hands_back_in_a_hold) {
    start(1.9, false);
    advance(2.05);
    game.autopilot = true;
    advance(2.6);
    assert_int_equal(score().counts[WB_MISS], 0);
    game.autopilot = false;
    advance(2.61);
    assert_int_equal(score().broken_holds, 1);
    assert_true(game.used_autopilot);
}

TEST(a_playback_gives_its_result_after_a_seek_and_stops_at_its_end) {
    const char *path = "tests/rules/keys.replay.json";
    start(0, false);
    assert_true(wb_playthrough_load_playback(&game, path, &(wb_error){0}));
    json_t *pinned = json_load_file(path, 0, NULL);
    for (int time = 5; time > 0; time -= 2) {
        wb_playthrough_start(&game, time);
        advance(42.9);
        assert_false(game.playback_ended);
        advance(60);
        assert_true(game.playback_ended);
        wb_keys_score played = score();
        json_t *result = wb_keys_result_json(&played);
        assert_true(json_equal(result, json_object_get(pinned, "result")));
        json_decref(result);
    }
    json_decref(pinned);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_autopilot_is_perfect_lap_after_lap_at_any_frame_rate),
        cmocka_unit_test(a_press_that_arrives_after_its_note_was_called_a_miss_still_hits),
        cmocka_unit_test(a_hold_outlasts_a_pause_if_its_key_is_down_again_in_time),
        cmocka_unit_test(the_autopilot_takes_over_and_hands_back_in_a_hold),
        cmocka_unit_test(a_playback_gives_its_result_after_a_seek_and_stops_at_its_end),
    };
    content.level = load_level("tests/rules/keys.level.json");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
