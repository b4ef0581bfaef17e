/* Dropping files on the window, and stepping through the looks. */
#include "host/system/file.h"
#include "tests/unit.h"
#include "tests/viewer/driver_leaks.h"
#include "viewer/export/headless.h"
#include "viewer/look/built_in.h"
#include "viewer/stage/look_watcher.h"

static wb_headless_context headless;
static wb_stage *stage;
static wb_look_watcher *watcher;
static char *folder;

static int open_watcher(void **state __attribute__((unused))) {
    wb_error error;
    folder = wb_temporary_name();
    if (!mkdtemp(folder) || !wb_headless_open(&headless, &error))
        return -1;
    stage = wb_stage_create(true, &error);
    watcher = stage ? wb_look_watcher_open(stage, NULL, &error) : NULL;
    return watcher ? 0 : -1;
}

static int close_watcher(void **state __attribute__((unused))) {
    wb_look_watcher_close(watcher);
    wb_stage_destroy(stage);
    wb_headless_close(&headless);
    wb_remove_tree(folder);
    free(folder);
    return 0;
}

static bool drop(const char *name, const char *text) {
    wb_error error;
    char *path = wb_format("%s/%s", folder, name);
    assert_true(wb_write_scratch_file(path, text, strlen(text), &error));
    bool is_taken = wb_look_watcher_take_file(watcher, path);
    free(path);
    wb_look_watcher_poll(watcher);
    return is_taken;
}

static void assert_showing(const char *name) {
    assert_true(wb_has_suffix(wb_stage_look(stage)->name, name));
}

TEST(recipes_and_songs_are_not_taken_for_looks) {
    assert_false(drop("a.json", "{\"extends\": \"hyperspace\", \"look\": \"canyon\"}"));
    assert_false(drop("b.json", "{\"format\": \"warpbeat.recipe\", \"note\": \"warpbeat.look\"}"));
    assert_false(drop("c.json", "{"));
    assert_false(drop("d.ogg", "{\"format\": \"warpbeat.look\"}"));
    assert_showing(WB_USUAL_LOOK);
}

TEST(looks_and_shaders_are_and_a_broken_one_leaves_the_last) {
    assert_true(drop("e.JSON", "\xef\xbb\xbf{\"format\": \"warpbeat.look\"}"));
    assert_showing("e.JSON");
    assert_true(drop("f.json", "{\"extends\": \"tunnel\"}"));
    assert_true(drop("g.json", "{\"format\": \"warpbeat.look\",}"));
    assert_non_null(strstr(wb_look_watcher_problem(watcher), "g.json: line 1"));
    assert_showing("f.json");
    assert_true(drop("h.glsl", "void mainImage(out vec4 colour, in vec2 place) { colour = vec4(1.0); }"));
    assert_null(wb_look_watcher_problem(watcher));
    assert_showing("h.glsl");
}

TEST(a_look_that_names_no_format_is_known_by_its_keys) {
    assert_true(drop("sky.json", "{\"sky\": 0.5}"));
    assert_showing("sky.json");
}

TEST(the_round_of_looks_comes_back_to_the_file) {
    assert_true(drop("i.json", "{\"values\": {}}"));
    for (size_t i = 0; wb_built_in_look_names[i]; i++)
        wb_look_watcher_choose_next(watcher);
    wb_look_watcher_choose_next(watcher);
    assert_true(wb_has_suffix(wb_look_watcher_poll(watcher), "i.json"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(recipes_and_songs_are_not_taken_for_looks),
        cmocka_unit_test(looks_and_shaders_are_and_a_broken_one_leaves_the_last),
        cmocka_unit_test(a_look_that_names_no_format_is_known_by_its_keys),
        cmocka_unit_test(the_round_of_looks_comes_back_to_the_file),
    };
    return cmocka_run_group_tests(tests, open_watcher, close_watcher);
}
