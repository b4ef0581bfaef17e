/* The library against examples/vectors.json, through its public header. */
#include <jansson.h>

#include "base/text.h"
#include "level/warpbeat-level.h"
#include "tests/unit.h"

#define TOLERANCE 1e-4

static double number(const json_t *object, const char *key) {
    assert_true(json_is_number(json_object_get(object, key)));
    return json_number_value(json_object_get(object, key));
}

static void check_moment(const wb_level *level, const json_t *moment) {
    double time = number(moment, "time");
    wb_position position = wb_level_position(level, time);
    const wb_level_section *section = wb_level_section_at(level, time);
    assert_near(wb_level_route(level, time), number(moment, "route"), TOLERANCE);
    assert_near(wb_level_beats(level, time), number(moment, "beats"), TOLERANCE);
    assert_near(position.bar, number(moment, "bar"), 0);
    assert_near(position.beat, number(moment, "beat"), TOLERANCE);
    assert_near(wb_level_seconds(level, position), time, TOLERANCE);
    assert_string_equal(section ? section->label : "", json_string_value(json_object_get(moment, "section")));
    assert_near(wb_level_envelope(level, WB_ENVELOPE_LOW, time), number(moment, "low"), TOLERANCE);
    assert_near(wb_level_envelope(level, WB_ENVELOPE_INTENSITY, time), number(moment, "intensity"),
                TOLERANCE);
}

static void check_play(const wb_level *level, const json_t *play) {
    wb_cursor cursor = wb_cursor_at(level, number(play, "from"));
    size_t index;
    json_t *frame;
    json_array_foreach (json_object_get(play, "frames"), index, frame) {
        wb_buffer names = {0};
        wb_append(&names, "", 0);
        const json_t *lap_starts = json_object_get(frame, "lap_starts"); /* only a loop has them */
        size_t count = 0;
        wb_due due;
        while (wb_cursor_next(&cursor, number(frame, "time"), &due)) {
            const char *separator = names.count > 0 ? " " : "";
            const char *name = due.spawn ? due.spawn->id : due.cue->name;
            wb_append_format(&names, "%s%s", separator, name);
            double lap_start = json_number_value(json_array_get(lap_starts, count));
            assert_near(wb_cursor_lap_start(&cursor, &due), lap_start, TOLERANCE);
            count++;
        }
        assert_string_equal(names.items, json_string_value(json_object_get(frame, "due")));
        free(names.items);
    }
}

static void check_position(const wb_level *level, const json_t *position) {
    const wb_spawn *spawn = wb_level_spawn(level, (size_t)number(position, "spawn"));
    wb_point point = wb_spawn_position(spawn, number(position, "time"));
    assert_near(point.x, number(position, "x"), TOLERANCE);
    assert_near(point.y, number(position, "y"), TOLERANCE);
}

static void check_note(const wb_spawn *note, const json_t *wanted) {
    assert_near(note->lane, number(wanted, "lane"), 0);
    assert_near(note->duration, number(wanted, "duration"), TOLERANCE);
    assert_string_equal(note->prototype->name, json_string_value(json_object_get(wanted, "prototype")));
}

static void check_cue(const wb_cue *cue, const json_t *wanted) {
    json_t *properties = json_loads(cue->properties, 0, NULL);
    assert_near(cue->duration, number(wanted, "duration"), TOLERANCE);
    assert_true(json_equal(properties, json_object_get(wanted, "properties")));
    json_decref(properties);
}

static void check_set(const json_t *set) {
    char *text = json_dumps(json_object_get(set, "level"), 0);
    wb_level *level = wb_level_load(text, strlen(text), NULL, 0);
    assert_non_null(level);
    size_t index;
    json_t *item;
    json_array_foreach (json_object_get(set, "moments"), index, item)
        check_moment(level, item);
    json_array_foreach (json_object_get(set, "positions"), index, item)
        check_position(level, item);
    json_array_foreach (json_object_get(set, "leaves"), index, item)
        assert_near(wb_level_spawn(level, index)->leave, json_number_value(item), TOLERANCE);
    json_array_foreach (json_object_get(set, "notes"), index, item)
        check_note(wb_level_spawn(level, index), item);
    json_array_foreach (json_object_get(set, "cues"), index, item)
        check_cue(wb_level_cue(level, index), item);
    json_array_foreach (json_object_get(set, "plays"), index, item)
        check_play(level, item);
    wb_level_free(level);
    free(text);
}

TEST(the_library_agrees_with_the_vectors) {
    json_t *vectors = json_load_file("examples/vectors.json", 0, NULL);
    const json_t *sets = json_object_get(vectors, "sets");
    assert_int_equal(json_array_size(sets), 6);
    for (size_t i = 0; i < json_array_size(sets); i++)
        check_set(json_array_get(sets, i));
    json_decref(vectors);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_library_agrees_with_the_vectors)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
