/* Finding a run's weak passages, and saying where in a song a time is. */
#include "viewer/review.h"

#include "base/random.h"
#include "level/model.h"
#include "tests/level/load.h"
#include "tests/unit.h"
#include "viewer/games/keys/performance.h"
#include "viewer/games/list.h"
#include "viewer/menus/pause.h"

#define BAR_SECONDS 2.0
enum { BARS = 100 };

static wb_level *level;

/* At 120 BPM in 4/4, from 0. */
static wb_level *make_level(void) {
    json_t *json = json_load_file("tests/level/duel.level.json", 0, NULL);
    json_t *beats = json_array();
    for (int i = 0; i < 4 * BARS; i++)
        json_array_append_new(beats,
                              json_pack("{sf si si}", "time", i * 0.5, "bar", 1 + i / 4, "beat", 1 + i % 4));
    json_object_set_new(json, "beats", beats);
    json_object_set_new(json_object_get(json, "track"), "duration", json_real(BARS * BAR_SECONDS));
    wb_level *made = wb_must(wb_level_from_json(json, &(wb_error){0}));
    json_decref(json);
    return made;
}

TEST(the_worst_passage_is_chosen_and_a_hit_outweighs_a_few_missed_pickups) {
    wb_mistakes mistakes = {0};
    const wb_mistake made[] = {
        {3, WB_SLIGHT_MISTAKE},      {4, WB_SLIGHT_MISTAKE},   {5, WB_SLIGHT_MISTAKE},
        {39.99, WB_SERIOUS_MISTAKE}, {47, WB_SERIOUS_MISTAKE}, {200.7, WB_SERIOUS_MISTAKE},
    };
    for (size_t i = 0; i < WB_COUNT(made); i++)
        WB_PUSH(&mistakes, made[i]);
    wb_review review = wb_review_mistakes(level, mistakes);
    assert_int_equal(review.passage_count, 3);
    assert_int_equal(review.chosen, 1);
    assert_near(review.passages[1].span.low, 40, 1e-9);
    assert_near(review.passages[1].span.high, 48, 1e-9);
    assert_int_equal(review.passages[1].counts[WB_SERIOUS_MISTAKE], 2);
    assert_near(review.passages[2].span.low, 198, 1e-9);
    assert_near(review.passages[2].span.high, 200, 1e-9);
    wb_review_free(&review);
}

TEST(passages_never_overlap_and_each_has_a_mistake) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        wb_mistakes mistakes = {0};
        for (uint64_t i = 0; i < seed % 40; i++)
            WB_PUSH(&mistakes, (wb_mistake){202 * wb_random(seed, i) - 1, (wb_mistake_kind)(i % 2)});
        wb_review review = wb_review_mistakes(level, mistakes);
        assert_int_equal(review.passage_count > 0, mistakes.count > 0);
        double end = 0;
        for (int i = 0; i < review.passage_count; i++) {
            const wb_weak_passage *passage = &review.passages[i];
            assert_true(passage->span.low >= end && passage->span.high > passage->span.low);
            assert_true(passage->counts[WB_SERIOUS_MISTAKE] + passage->counts[WB_SLIGHT_MISTAKE] > 0);
            end = passage->span.high;
        }
        wb_review_free(&review);
    }
}

TEST(a_charts_mistakes_are_its_misses_and_strays_however_many) {
    wb_content content = {.level = load_level("tests/rules/keys.level.json")};
    wb_playthrough game = {0};
    const wb_controls controls = {0};
    wb_playthrough_open(&game, &wb_keys_viewer_game, &content);
    wb_playthrough_start(&game, 0);
    wb_performance_press(&game, 0, true, 3.8);
    wb_playthrough_advance(&game, 120, &controls);
    const wb_keys_score *score = &wb_performance_of(&game)->judge.score;
    assert_true(score->counts[WB_MISS] > WB_RECENT_VERDICTS && score->strays == 1);

    wb_mistakes mistakes = {0};
    int counts[WB_MISTAKE_KINDS] = {0};
    wb_performance_list_mistakes(&game, &mistakes);
    wb_count_mistakes(&mistakes, (wb_interval){0, INFINITY}, counts);
    assert_int_equal(counts[WB_SERIOUS_MISTAKE], score->counts[WB_MISS]);
    assert_int_equal(counts[WB_SLIGHT_MISTAKE], 1);
    WB_CLEAR(&mistakes);
    wb_playthrough_close(&game);
    wb_level_free(content.level);
}

TEST(a_place_is_a_clock_time_and_then_a_bar_in_words) {
    char *place = wb_describe_place(level, 8.935);
    assert_string_equal(place, "0:08 of 3:20   ·   bar 5, beat 2");
    free(place);
    assert_string_equal(wb_format_clock(3725.9).text, "1:02:05");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_worst_passage_is_chosen_and_a_hit_outweighs_a_few_missed_pickups),
        cmocka_unit_test(passages_never_overlap_and_each_has_a_mistake),
        cmocka_unit_test(a_charts_mistakes_are_its_misses_and_strays_however_many),
        cmocka_unit_test(a_place_is_a_clock_time_and_then_a_bar_in_words),
    };
    level = make_level();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
