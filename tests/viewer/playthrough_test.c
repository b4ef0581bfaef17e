/* A game that goes round a loop. */
#include "tests/level/load.h"
#include "tests/unit.h"
#include "viewer/games/list.h"
#include "viewer/games/ship/flight.h"

static wb_content content;
static wb_playthrough game;

/* Of tests/level/loop.level.json. */
#define LAP_SECONDS 4.1
enum { PICKUPS = 3 };

TEST(the_autopilot_collects_every_pickup_of_every_lap) {
    enum { LAPS = 20 };
    game.autopilot = true;
    wb_playthrough_start(&game, 0);
    wb_playthrough_advance(&game, LAPS * LAP_SECONDS + 1, NULL);
    assert_int_equal(game.laps_done, LAPS);
    assert_near(game.time, 1, 1e-9);
    assert_int_equal(wb_flight_of(&game)->world.scoreboard.collected, LAPS * PICKUPS + 1);
    assert_int_equal(wb_flight_of(&game)->world.scoreboard.missed, 0);
}

TEST(the_ship_keeps_its_place_and_its_misses_across_the_seam) {
    const wb_controls controls = {.pointer_x = 0.95, .sensitivity = 1};
    game.autopilot = false;
    wb_playthrough_start(&game, 1);
    wb_playthrough_advance(&game, LAP_SECONDS + 0.01, &controls);
    assert_near(wb_flight_ship_x(&game, 0), 0.95, 1e-3);
    assert_near(wb_flight_ship_x(&game, 0.2), 0.95, 1e-3);
    wb_playthrough_advance(&game, LAP_SECONDS + 1, &controls);
    assert_int_equal(wb_flight_of(&game)->world.scoreboard.missed, PICKUPS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_autopilot_collects_every_pickup_of_every_lap),
        cmocka_unit_test(the_ship_keeps_its_place_and_its_misses_across_the_seam),
    };
    content.level = load_level("tests/level/loop.level.json");
    wb_playthrough_open(&game, &wb_ship_viewer_game, &content);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
