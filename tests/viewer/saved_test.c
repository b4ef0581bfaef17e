/* The bests and the cache, in a home folder of the test's own. */
#include <sys/wait.h>
#include <unistd.h>

#include "level/model.h"
#include "tests/level/load.h"
#include "tests/unit.h"
#include "viewer/content/cache.h"
#include "viewer/saved/bests.h"
#include "viewer/saved/database.h"

static char *home;
static wb_level *level;
static wb_error error;

static int empty_home(void **state) {
    (void)state;
    wb_remove_tree(home);
    wb_level_free(level);
    level = load_level("tests/level/duel.level.json");
    return 0;
}

/* Returns whether it is the best. */
static bool offer(wb_contest contest, int score) {
    wb_best run = {
        .score = score, .grade = score < 500 ? 'C' : 'A', .replay = json_pack("{si}", "run", score)};
    bool is_best;
    assert_true(wb_offer_run(&contest, &run, "Title", &is_best, &error));
    json_decref(run.replay);
    return is_best;
}

enum { NO_BEST = -1 };

static int64_t best_score(wb_contest contest, bool has_replay) {
    wb_best best;
    assert_true(wb_find_best(&contest, &best, &error));
    assert_int_equal(json_integer_value(json_object_get(best.replay, "run")), has_replay ? best.score : 0);
    json_decref(best.replay);
    return best.exists ? best.score : NO_BEST;
}

TEST(only_a_higher_score_replaces_a_best_and_each_difficulty_has_its_own) {
    const wb_contest contest = {level, "hyperspace@2", true};
    assert_int_equal(best_score(contest, false), NO_BEST);
    assert_false(wb_is_folder(home));
    assert_true(offer(contest, 300));
    assert_false(offer(contest, 300));
    assert_false(offer(contest, 200));
    assert_true(offer(contest, 900));
    assert_int_equal(best_score(contest, true), 900);
    level->info.difficulty = "expert";
    assert_int_equal(best_score(contest, false), NO_BEST);
}

TEST(a_stock_best_outlasts_a_change_to_its_level_and_any_other_does_not) {
    const wb_contest stock = {level, "hyperspace@2", true};
    const wb_contest seeded = {level, "hyperspace@2", false};
    assert_true(offer(stock, 700));
    level->info.ship.max_speed += 1;
    assert_int_equal(best_score(stock, false), 700);
    assert_int_equal(best_score((wb_contest){level, "harvest@2", true}, false), NO_BEST);
    assert_int_equal(best_score(seeded, false), NO_BEST);
    assert_false(offer(stock, 600));
    assert_true(offer(seeded, 5000));
    level->info.ship.max_speed += 1;
    assert_int_equal(best_score(stock, false), 700);
}

TEST(a_song_with_new_tags_inherits_all_of_its_bests) {
    const wb_contest contest = {level, "hyperspace@2", true};
    level->info.difficulty = "easy";
    assert_true(offer(contest, 100));
    level->info.difficulty = "hard";
    assert_true(offer(contest, 800));
    level->info.track_id = "retagged";
    assert_int_equal(best_score(contest, true), 800);

    wb_best_grades grades = {0};
    assert_true(wb_list_best_grades(&grades, &error));
    wb_best_grade wanted = {.song = "retagged", .recipe = "hyperspace@2", .is_stock = true};
    for (wanted.difficulty = 0; wanted.difficulty < WB_DIFFICULTIES; wanted.difficulty++)
        assert_int_equal(wb_find_best_grade(&grades, &wanted), "C\0A"[wanted.difficulty]);

    assert_int_equal(best_score((wb_contest){level, "published", false}, true), 800);
    assert_true(wb_list_best_grades(&grades, &error));
    wanted = (wb_best_grade){.song = "retagged", .recipe = "published", .difficulty = 2};
    assert_int_equal(wb_find_best_grade(&grades, &wanted), 'A');
    wb_best_grades_free(&grades);
}

TEST(several_windows_at_once_leave_the_highest) {
    enum { WINDOWS = 4, RUNS = 10 };
    const wb_contest contest = {level, "hyperspace@2", true};
    for (int window = 0; window < WINDOWS; window++) {
        if (fork() != 0)
            continue;
        for (int run = 0; run < RUNS; run++)
            offer(contest, WINDOWS * run + window);
        _exit(0);
    }
    for (int window = 0; window < WINDOWS; window++) {
        int status;
        wait(&status);
        assert_int_equal(status, 0);
    }
    assert_int_equal(best_score(contest, true), WINDOWS * RUNS - 1);
}

static void run_on_bests(const char *sql) {
    char *path = wb_format("%s/warpbeat/bests.sqlite", home);
    char *folder = wb_path_beside(path, ".");
    sqlite3 *database;
    assert_true(wb_make_folders(folder, &error));
    assert_int_equal(sqlite3_open(path, &database), SQLITE_OK);
    assert_int_equal(sqlite3_exec(database, sql, NULL, NULL, NULL), SQLITE_OK);
    sqlite3_close(database);
    free(folder);
    free(path);
}

/* Players have files like this one, so it must always open, and the level's key must stay the same. */
TEST(version_1_opens_and_a_later_one_is_left_alone) {
    const wb_contest contest = {level, "duel.level.json", false};
    run_on_bests(
        "CREATE TABLE bests (song, recipe, difficulty, level, stock, title, score, grade, date, replay, "
        "PRIMARY KEY (song, recipe, difficulty, level, stock)); PRAGMA user_version = 1; "
        "INSERT INTO bests VALUES ('duel', 'old name', 'normal', '0c44d995cd06b5e8', 0, 'Duel', 42, 'B', "
        "'2027-01-02', '{\"run\": 42}')");
    assert_int_equal(best_score(contest, true), 42);

    run_on_bests("PRAGMA user_version = 2");
    wb_best run = {.score = 50, .grade = 'A', .replay = json_object()};
    bool is_best;
    assert_false(wb_offer_run(&contest, &run, "Duel", &is_best, &error));
    assert_non_null(strstr(error.message, "bests.sqlite: is of version 2"));
    json_decref(run.replay);
    run_on_bests("PRAGMA user_version = 1");
    assert_int_equal(best_score(contest, true), 42);
}

enum { FILE_BYTES = 100, ROOM_FOR_THREE = 350 };

static bool write_zeros(const void *contents, const char *path, wb_error *failure) {
    static const char zeros[FILE_BYTES];
    return wb_write_scratch_file(path, zeros, sizeof zeros, failure) && contents != NULL;
}

static void add(const char *name, wb_cache_priority priority) {
    wb_cache_add(name, write_zeros, "", priority, ROOM_FOR_THREE);
    usleep(20000); /* a file's time is only as fine as the kernel's tick */
}

static void assert_cached(const char *expected) {
    wb_buffer found = {0};
    wb_append_text(&found, "");
    for (char name[] = "a"; name[0] <= 'z'; name[0]++) {
        char *path = wb_cache_path(name);
        if (access(path, F_OK) == 0)
            wb_append_text(&found, name);
        free(path);
    }
    assert_string_equal(found.items, expected);
    WB_CLEAR(&found);
}

TEST(the_cache_drops_what_was_never_played_and_then_what_was_played_longest_ago) {
    add("a", WB_CACHE_WANTED);
    add("b", WB_CACHE_WANTED);
    add("c", WB_CACHE_IF_ROOM);
    assert_cached("abc");
    add("d", WB_CACHE_WANTED);
    add("e", WB_CACHE_IF_ROOM);
    assert_cached("abd");
    char *path = wb_cache_path("a");
    wb_cache_touch(path);
    free(path);
    add("f", WB_CACHE_WANTED);
    wb_cache_add("g", write_zeros, NULL, WB_CACHE_WANTED, ROOM_FOR_THREE);
    assert_cached("adf");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(only_a_higher_score_replaces_a_best_and_each_difficulty_has_its_own,
                               empty_home),
        cmocka_unit_test_setup(a_stock_best_outlasts_a_change_to_its_level_and_any_other_does_not,
                               empty_home),
        cmocka_unit_test_setup(a_song_with_new_tags_inherits_all_of_its_bests, empty_home),
        cmocka_unit_test_setup(several_windows_at_once_leave_the_highest, empty_home),
        cmocka_unit_test_setup(version_1_opens_and_a_later_one_is_left_alone, empty_home),
        cmocka_unit_test_setup(the_cache_drops_what_was_never_played_and_then_what_was_played_longest_ago,
                               empty_home),
    };
    home = wb_must(mkdtemp(wb_temporary_name()));
    setenv("XDG_DATA_HOME", home, 1);
    setenv("XDG_CACHE_HOME", home, 1);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    wb_remove_tree(home);
    return failures;
}
