/* What the loader makes of a chart and of a level of events, and what it refuses. */
#include "base/text.h"
#include "level/warpbeat-level.h"
#include "tests/unit.h"

#define KEYS "\"version\": 2, \"game\": \"keys\", "
#define EVENTS "\"version\": 2, \"game\": \"events\", "
#define ONE_NOTE(members) \
    KEYS "\"lanes\": 4, \"spawns\": [{\"id\": \"a\", \"appear\": 1, \"time\": 2, " members "}]"

enum { MESSAGE_SIZE = 256 };

static wb_level *load_with(const char *members, char message[MESSAGE_SIZE]) {
    char *text = wb_format("{\"format\": \"warpbeat.level\", \"track\": {\"duration\": 9}, %s}", members);
    wb_level *level = wb_level_load(text, strlen(text), message, MESSAGE_SIZE);
    free(text);
    return level;
}

static void assert_refused(const char *members, const char *words) {
    char message[MESSAGE_SIZE] = "";
    assert_null(load_with(members, message));
    if (!strstr(message, words))
        fail_msg("\"%s\" does not say \"%s\"", message, words);
}

TEST(a_chart_needs_two_to_eight_lanes) {
    assert_refused(KEYS "\"spawns\": []", "lanes");
    assert_refused(KEYS "\"lanes\": 1, \"spawns\": []", "lanes");
    assert_refused(KEYS "\"lanes\": 9, \"spawns\": []", "lanes");
    assert_refused(KEYS "\"lanes\": 4.5, \"spawns\": []", "lanes");
    assert_refused(KEYS "\"lanes\": \"4\", \"spawns\": []", "lanes");
    assert_refused(KEYS "\"lanes\": 4", "spawns");
}

TEST(a_note_needs_one_of_the_lanes) {
    assert_refused(ONE_NOTE("\"x\": 0.5"), "lane");
    assert_refused(ONE_NOTE("\"lane\": -1"), "spawns[0].lane");
    assert_refused(ONE_NOTE("\"lane\": 4"), "spawns[0].lane");
    assert_refused(ONE_NOTE("\"lane\": 1.5"), "spawns[0].lane");
}

TEST(a_hold_stays_until_it_ends) {
    assert_refused(ONE_NOTE("\"lane\": 0, \"duration\": -1"), "spawns[0].duration");
    assert_refused(ONE_NOTE("\"lane\": 0, \"duration\": 1, \"leave\": 2.9"), "before its hold ends");
    assert_refused(ONE_NOTE("\"lane\": 0, \"leave\": 1.9"), "spawns[0].leave");
}

TEST(notes_have_their_own_ids_and_are_in_order) {
    assert_refused(ONE_NOTE("\"lane\": 0}, {\"id\": \"a\", \"appear\": 1, \"time\": 2, \"lane\": 1"),
                   "used twice");
    assert_refused(ONE_NOTE("\"lane\": 0}, {\"id\": \"b\", \"appear\": 0, \"time\": 3, \"lane\": 1"),
                   "out of order");
}

TEST(a_note_falls_down_its_lane_whatever_else_it_says) {
    char message[MESSAGE_SIZE];
    wb_level *level = load_with(
        ONE_NOTE("\"lane\": 3, \"x\": 0, \"path\": \"gone\", \"parent\": \"gone\", \"from\": [0, 5]"),
        message);
    assert_non_null(level);
    const wb_spawn *note = wb_level_spawn(level, 0);
    assert_null(note->path);
    assert_null(note->parent);
    assert_near(wb_spawn_position(note, 1.5).x, 0.875, 1e-9);
    assert_near(wb_spawn_position(note, 1.5).y, 0.5, 1e-9);
    wb_level_free(level);
}

TEST(a_level_of_events_has_only_cues_in_order) {
    assert_refused(EVENTS "\"spawns\": [{\"id\": \"a\", \"appear\": 1, \"time\": 2}]", "only cues");
    assert_refused(EVENTS "\"cues\": [{\"time\": 1}]", "name");
    assert_refused(EVENTS "\"cues\": [{\"name\": \"a\", \"time\": 2}, {\"name\": \"b\", \"time\": 1}]",
                   "cues[1]");
}

TEST(the_game_must_be_known_and_needs_version_2) {
    assert_refused("\"version\": 2, \"game\": \"chess\", \"spawns\": []", "game");
    assert_refused("\"version\": 1, \"game\": \"keys\", \"lanes\": 4, \"spawns\": []", "depth");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chart_needs_two_to_eight_lanes),
        cmocka_unit_test(a_note_needs_one_of_the_lanes),
        cmocka_unit_test(a_hold_stays_until_it_ends),
        cmocka_unit_test(notes_have_their_own_ids_and_are_in_order),
        cmocka_unit_test(a_note_falls_down_its_lane_whatever_else_it_says),
        cmocka_unit_test(a_level_of_events_has_only_cues_in_order),
        cmocka_unit_test(the_game_must_be_known_and_needs_version_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
