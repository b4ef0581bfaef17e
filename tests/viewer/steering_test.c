/* How far a player's keys and stick move the ship. */
#include "level/model.h"
#include "tests/level/load.h"
#include "tests/unit.h"
#include "viewer/games/list.h"
#include "viewer/games/ship/flight.h"

#define EXPERT_GAP 0.03
#define PRESSED_AT 0.31 /* between two frames at each rate below */

static wb_content content;
static wb_playthrough game;

/* Holds the right key, and gives how far the ship has gone once it is still again. */
static double tap(double seconds, double sensitivity, int frame_rate) {
    wb_controls controls = {.pointer_x = NAN, .sensitivity = sensitivity};
    wb_playthrough_start(&game, 0);
    wb_flight_of(&game)->world.x = 0;
    const double changes[] = {PRESSED_AT, PRESSED_AT + seconds};
    for (int frame = 1; frame <= frame_rate; frame++) {
        double clock = (double)frame / frame_rate;
        controls.change_count = 0;
        for (size_t i = 0; i < WB_COUNT(changes); i++) {
            if (changes[i] > clock - 1.0 / frame_rate && changes[i] <= clock) {
                controls.changes[controls.change_count] =
                    (wb_steering_change){changes[i], controls.key_direction};
                controls.change_count++;
                controls.key_direction = !controls.key_direction;
            }
        }
        wb_playthrough_advance(&game, clock, &controls);
    }
    return wb_flight_of(&game)->world.x;
}

TEST(a_short_tap_moves_less_than_a_gap_at_any_frame_rate) {
    double distance = tap(0.05, 1, 60);
    assert_near(distance, 0.6 * EXPERT_GAP, 0.003);
    const int frame_rates[] = {5, 15, 30, 144};
    for (size_t i = 0; i < WB_COUNT(frame_rates); i++)
        assert_near(tap(0.05, 1, frame_rates[i]), distance, 1e-12);
}

TEST(a_longer_tap_goes_further_and_a_held_key_soon_crosses_the_field) {
    assert_near(tap(0.1, 1, 60), 2 * EXPERT_GAP, 0.006);
    assert_true(tap(0.3, 1, 60) > 0.5);
    assert_near(tap(0.53, 1, 60), 1, 0);
}

static double speed_for_stick(double stick, double sensitivity) {
    const wb_controls controls = {.stick = stick, .pointer_x = NAN, .sensitivity = sensitivity};
    wb_playthrough_start(&game, 0);
    wb_playthrough_advance(&game, 0.1, &controls);
    return wb_flight_of(&game)->world.velocity;
}

TEST(sensitivity_changes_small_moves_and_never_the_top_speed) {
    assert_true(tap(0.05, 0.5, 60) < 0.5 * tap(0.05, 1, 60));
    assert_true(tap(0.05, 2, 60) > 2 * tap(0.05, 1, 60));
    assert_true(speed_for_stick(0.5, 0.5) < speed_for_stick(0.5, 1));
    assert_true(speed_for_stick(0.5, 2) > speed_for_stick(0.5, 1));
    assert_near(speed_for_stick(0.1, 2), 0, 0);
    assert_near(speed_for_stick(-1, 0.5), -wb_level_about(content.level)->ship.max_speed, 1e-3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_tap_moves_less_than_a_gap_at_any_frame_rate),
        cmocka_unit_test(a_longer_tap_goes_further_and_a_held_key_soon_crosses_the_field),
        cmocka_unit_test(sensitivity_changes_small_moves_and_never_the_top_speed),
    };
    content.level = load_level("tests/level/duel.level.json");
    content.level->info.ship =
        (wb_ship){.radius = 0.03, .max_speed = 2.4, .acceleration = 38}; /* the recipes' */
    wb_playthrough_open(&game, &wb_ship_viewer_game, &content);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
