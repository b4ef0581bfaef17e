/* The keys game's rules, a case at a time. */
#include "base/json_write.h"
#include "base/random.h"
#include "rules/keys/replay.h"
#include "tests/level/load.h"
#include "tests/unit.h"

enum { LANES = 4 };

typedef struct {
    wb_lanes lanes;
    wb_keys_judge judge;
} game;

static void add_note(game *played, int lane, int64_t time, int64_t end) {
    played->lanes.count = LANES;
    WB_PUSH(&played->lanes.notes[lane], (wb_lane_note){time, end});
}

static void start(game *played, int64_t time) {
    wb_keys_start(&played->judge, &played->lanes, time);
}

static void hold(game *played, int lane, int64_t down, int64_t up) {
    wb_keys_apply(&played->judge, (wb_key_event){down, lane, true});
    wb_keys_apply(&played->judge, (wb_key_event){up, lane, false});
}

static void tap(game *played, int lane, int64_t time) {
    hold(played, lane, time, time);
}

static wb_keys_score finish(game *played, int64_t time) {
    wb_keys_advance(&played->judge, time);
    wb_lanes_free(&played->lanes);
    return played->judge.score;
}

TEST(each_window_ends_on_its_millisecond_either_way) {
    const int errors[] = {0, 25, 26, 50, 51, 90, 91, 135, 136};
    const wb_judgement wanted[] = {WB_PERFECT, WB_PERFECT, WB_GREAT, WB_GREAT, WB_GOOD,
                                   WB_GOOD,    WB_BAD,     WB_BAD,   WB_MISS};
    for (size_t i = 0; i < WB_COUNT(errors); i++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            game played = {0};
            add_note(&played, 1, 1000, 1000);
            start(&played, 0);
            tap(&played, 1, 1000 + sign * errors[i]);
            wb_keys_score score = finish(&played, 2000);
            bool is_hit = wanted[i] != WB_MISS;
            bool is_off = is_hit && wanted[i] != WB_PERFECT;
            assert_int_equal(score.counts[wanted[i]], 1);
            assert_int_equal(score.strays, !is_hit);
            assert_int_equal(score.early, is_off && sign < 0);
            assert_int_equal(score.late, is_off && sign > 0);
            assert_int_equal(score.error_sum, is_hit ? sign * errors[i] : 0);
        }
    }
}

static wb_keys_score play_a_hold(int64_t down, int64_t up) {
    game played = {0};
    add_note(&played, 0, 1000, 2000);
    start(&played, 0);
    hold(&played, 0, down, up);
    return finish(&played, 9000);
}

TEST(a_hold_is_judged_at_both_ends) {
    assert_int_equal(play_a_hold(1000, 2040).counts[WB_PERFECT], 2);
    assert_int_equal(play_a_hold(1000, 1800).counts[WB_BAD], 1);

    wb_keys_score broken = play_a_hold(1000, 1799);
    assert_int_equal(broken.broken_holds, 1);
    assert_int_equal(broken.counts[WB_MISS], 1);
    assert_int_equal(broken.combo, 0);

    wb_keys_score overheld = play_a_hold(1000, 8000);
    assert_int_equal(overheld.counts[WB_BAD], 1);
    assert_int_equal(overheld.combo, 2);

    wb_keys_score missed = play_a_hold(1500, 2000);
    assert_int_equal(missed.counts[WB_MISS], 2);
    assert_int_equal(wb_keys_accuracy(&missed), 0);
}

TEST(one_miss_in_a_run_on_a_key_spoils_no_other) {
    game played = {0};
    for (int time = 1000; time <= 1300; time += 100)
        add_note(&played, 2, time, time);
    start(&played, 0);
    for (int time = 1100; time <= 1300; time += 100)
        tap(&played, 2, time - 10);
    wb_keys_score score = finish(&played, 2000);
    assert_int_equal(score.counts[WB_MISS], 1);
    assert_int_equal(score.counts[WB_PERFECT], 3);
    assert_int_equal(score.combo, 3);
}

TEST(pressing_every_key_on_every_note_does_not_pay) {
    game played = {0};
    for (int i = 0; i < 100; i++)
        add_note(&played, i % LANES, 1000 + 200 * i, 1000 + 200 * i);
    start(&played, 0);
    for (int i = 0; i < 100; i++)
        for (int lane = 0; lane < LANES; lane++)
            tap(&played, lane, 1000 + 200 * i);
    wb_keys_score score = finish(&played, 30000);
    assert_int_equal(wb_keys_accuracy(&score), 2500);
    assert_in_range(score.score, 0, 200);
    assert_in_range(score.best_combo, 1, 2);
}

TEST(a_press_in_a_rest_and_a_repeated_press_are_free) {
    game played = {0};
    add_note(&played, 0, 1000, 1000);
    start(&played, 0);
    tap(&played, 3, 749);
    wb_keys_apply(&played.judge, (wb_key_event){1000, 0, true});
    hold(&played, 0, 1030, 1060);
    tap(&played, 3, 1251);
    wb_keys_score score = finish(&played, 2000);
    assert_int_equal(score.strays, 0);
    assert_int_equal(score.combo, 1);
}

TEST(the_combo_multiplies_the_score_up_to_four_times) {
    game played = {0};
    for (int i = 0; i < 80; i++)
        add_note(&played, 0, 200 * i, 200 * i);
    start(&played, 0);
    for (int i = 0; i < 80; i++)
        tap(&played, 0, 200 * i);
    assert_int_equal(finish(&played, 20000).score, 16 * (100 + 200 + 300 + 400 + 400));
}

TEST(a_start_in_the_middle_leaves_out_what_began_before) {
    game played = {0};
    add_note(&played, 0, 1000, 3000);
    add_note(&played, 1, 1999, 1999);
    add_note(&played, 2, 2000, 2000);
    start(&played, 2000);
    tap(&played, 2, 1980);
    wb_keys_score score = finish(&played, 4000);
    assert_int_equal(score.counts[WB_PERFECT], 1);
    assert_int_equal(score.counts[WB_MISS], 0);
}

TEST(a_loop_keeps_time_lap_after_lap_and_holds_cross_its_seam) {
    game played = {.lanes.lap_seconds = 2.0004};
    add_note(&played, 0, 1500, 2300);
    start(&played, 0);
    for (int lap = 0; lap < 1000; lap++) {
        int64_t lap_start = (lap * 20004 + 5) / 10;
        hold(&played, 0, lap_start + 1500, lap_start + 2300);
    }
    wb_keys_score score = finish(&played, 2000400 + 1000);
    assert_int_equal(score.counts[WB_PERFECT], 2000);
    assert_int_equal(score.error_sum, 0);
}

TEST(the_pinned_replay_gives_its_result_at_any_frame_rate) {
    wb_level *level = load_level("tests/rules/keys.level.json");
    json_t *json = json_load_file("tests/rules/keys.replay.json", 0, NULL);
    wb_keys_replay replay;
    assert_true(wb_keys_replay_from_json(json, level, &replay, &(wb_error){0}));
    wb_lanes lanes = wb_lanes_of(level);
    for (int longest_frame = 1; longest_frame < 3000; longest_frame *= 3) {
        wb_keys_judge judge;
        wb_keys_start(&judge, &lanes, replay.start);
        int64_t frame = 0;
        WB_EACH (event, &replay.events) {
            for (; frame <= event->time;
                 frame += 1 + (int64_t)(wb_random(1, (uint64_t)frame) * longest_frame))
                wb_keys_advance(&judge, frame);
            wb_keys_apply(&judge, *event);
        }
        wb_keys_advance(&judge, replay.end);
        json_t *again = wb_keys_replay_to_json(level, &judge, &replay.events);
        assert_true(json_equal(again, json));
        json_decref(again);
    }
    wb_lanes_free(&lanes);
    WB_CLEAR(&replay.events);
    json_decref(json);
    wb_level_free(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_window_ends_on_its_millisecond_either_way),
        cmocka_unit_test(a_hold_is_judged_at_both_ends),
        cmocka_unit_test(one_miss_in_a_run_on_a_key_spoils_no_other),
        cmocka_unit_test(pressing_every_key_on_every_note_does_not_pay),
        cmocka_unit_test(a_press_in_a_rest_and_a_repeated_press_are_free),
        cmocka_unit_test(the_combo_multiplies_the_score_up_to_four_times),
        cmocka_unit_test(a_start_in_the_middle_leaves_out_what_began_before),
        cmocka_unit_test(a_loop_keeps_time_lap_after_lap_and_holds_cross_its_seam),
        cmocka_unit_test(the_pinned_replay_gives_its_result_at_any_frame_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
