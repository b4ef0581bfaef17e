#include "viewer/saved/bests.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

#include "base/json_write.h"
#include "base/random.h"
#include "level/model.h"
#include "viewer/saved/database.h"

enum { BESTS_VERSION = 1 };

/* `level` is the level's key. `title` is only for a person who reads the file. */
#define SCHEMA \
    "CREATE TABLE IF NOT EXISTS bests (song TEXT NOT NULL, recipe TEXT NOT NULL, difficulty TEXT NOT NULL, " \
    "level TEXT NOT NULL, stock INTEGER NOT NULL, title TEXT NOT NULL, score INTEGER NOT NULL, " \
    "grade TEXT NOT NULL, date TEXT NOT NULL, replay TEXT NOT NULL, " \
    "PRIMARY KEY (song, recipe, difficulty, level, stock)); " \
    "CREATE INDEX IF NOT EXISTS bests_by_level ON bests (level)"

#define COMPETES \
    "(level = :level OR (:stock AND stock AND song = :song AND recipe = :recipe AND difficulty = " \
    ":difficulty))"

/* A key rounds each number to this many steps to a unit, so that its last bits do not matter. */
#define KEY_STEPS 1e4

static uint64_t add_numbers(uint64_t key, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        key = wb_key(key, (uint64_t)llround(numbers[i] * KEY_STEPS));
    return key;
}

uint64_t wb_level_key(const wb_level *level) {
    const wb_level_info *info = wb_level_about(level);
    const double whole[] = {info->duration,    info->depth,          info->lanes,
                            info->ship.radius, info->ship.max_speed, info->ship.acceleration};
    uint64_t key = wb_key_text(wb_key_text(0, info->game), info->difficulty);
    key = add_numbers(key, whole, WB_COUNT(whole));
    for (size_t i = 0; i < info->spawn_count; i++) {
        const wb_spawn *spawn = wb_level_spawn(level, i);
        const wb_prototype *prototype = spawn->prototype;
        wb_point midway = wb_spawn_position(spawn, (spawn->appear + spawn->time) / 2);
        const double own[] = {spawn->appear,    spawn->time,      spawn->x,          spawn->duration,
                              midway.x,         midway.y,         prototype->radius, prototype->role,
                              prototype->score, prototype->health};
        key = add_numbers(key, own, WB_COUNT(own));
    }
    return key;
}

/* One call's use of the file. Like a JSON reader, it keeps its first error. */
typedef struct {
    char *path;
    sqlite3 *database; /* NULL if it failed, or if there is no file to read */
    sqlite3_stmt *statement;
    wb_error *error;
    bool failed;
} file_use;

typedef enum { TO_READ, TO_WRITE } purpose;

static file_use begin(purpose wanted, wb_error *error) {
    file_use use = {.path = wb_format("%s/warpbeat/bests.sqlite", g_get_user_data_dir()), .error = error};
    if (wanted == TO_READ && access(use.path, F_OK) != 0)
        return use;
    use.database = wb_open_database(use.path, BESTS_VERSION, SCHEMA, error);
    use.failed = !use.database;
    return use;
}

static bool end(file_use *use) {
    sqlite3_finalize(use->statement);
    sqlite3_close(use->database);
    if (use->failed)
        wb_error_add_context(use->error, "%s", use->path);
    free(use->path);
    return !use->failed;
}

/* `contest` may be NULL. Returns whether there is a statement to run. */
static bool prepare(file_use *use, const char *sql, const wb_contest *contest) {
    if (!use->database || use->failed)
        return false;
    sqlite3_finalize(use->statement);
    if (sqlite3_prepare_v2(use->database, sql, -1, &use->statement, NULL) != SQLITE_OK) {
        use->failed = true;
        return wb_fail_in_database(use->database, use->error);
    }
    if (!contest)
        return true;
    char level[sizeof "0123456789abcdef"];
    snprintf(level, sizeof level, "%016" PRIx64, wb_level_key(contest->level));
    wb_bind_text(use->statement, ":level", level);
    wb_bind_text(use->statement, ":song", wb_level_about(contest->level)->track_id);
    wb_bind_text(use->statement, ":difficulty", wb_level_about(contest->level)->difficulty);
    wb_bind_text(use->statement, ":recipe", contest->recipe);
    wb_bind_whole(use->statement, ":stock", contest->is_stock);
    return true;
}

/* Returns whether there is a row. */
static bool step(file_use *use) {
    int status = sqlite3_step(use->statement);
    if (status == SQLITE_ROW || status == SQLITE_DONE)
        return status == SQLITE_ROW;
    use->failed = true;
    return wb_fail_in_database(use->database, use->error);
}

/* The library lists bests by song and recipe, so one that was found by its level alone is filed under those
 * too. The same stock level from another file means the same sound, and all of that file's bests come along.
 */
static void inherit_bests(file_use *use, const wb_contest *contest) {
    static const char *const statements[] = {
        "INSERT OR IGNORE INTO bests "
        "SELECT :song, recipe, difficulty, level, stock, title, score, grade, date, replay FROM bests "
        "WHERE :stock AND stock AND song IN (SELECT song FROM bests WHERE stock AND level = :level)",
        "INSERT OR REPLACE INTO bests "
        "SELECT :song, :recipe, difficulty, level, :stock, title, score, grade, date, replay FROM bests "
        "WHERE level = :level ORDER BY score DESC LIMIT 1",
    };
    for (size_t i = 0; i < WB_COUNT(statements); i++)
        if (prepare(use, statements[i], contest))
            step(use);
    use->failed = false; /* the best was found all the same */
}

bool wb_find_best(const wb_contest *contest, wb_best *best, wb_error *error) {
    enum { SCORE, GRADE, DATE, REPLAY, IS_SAME_LEVEL, IS_OWN };
    const char *sql = "SELECT score, grade, date, replay, level = :level, "
                      "song = :song AND recipe = :recipe AND stock = :stock AS own FROM bests "
                      "WHERE " COMPETES " ORDER BY score DESC, own DESC LIMIT 1";
    *best = (wb_best){0};
    file_use use = begin(TO_READ, error);
    if (!prepare(&use, sql, contest) || !step(&use))
        return end(&use);

    best->exists = true;
    best->score = sqlite3_column_int64(use.statement, SCORE);
    best->grade = wb_column_text(use.statement, GRADE)[0];
    snprintf(best->date, sizeof best->date, "%s", wb_column_text(use.statement, DATE));
    if (sqlite3_column_int(use.statement, IS_SAME_LEVEL))
        best->replay = json_loads(wb_column_text(use.statement, REPLAY), 0, NULL);
    if (!sqlite3_column_int(use.statement, IS_OWN))
        inherit_bests(&use, contest);
    return end(&use);
}

bool wb_offer_run(const wb_contest *contest, const wb_best *run, const char *title, bool *is_best,
                  wb_error *error) {
    const char *sql =
        "INSERT OR REPLACE INTO bests SELECT :song, :recipe, :difficulty, :level, :stock, :title, "
        ":score, :grade, date('now', 'localtime'), :replay "
        "WHERE NOT EXISTS (SELECT 1 FROM bests WHERE " COMPETES " AND score >= :score)";
    *is_best = false;
    file_use use = begin(TO_WRITE, error);
    if (!prepare(&use, sql, contest))
        return end(&use);

    const char grade[] = {run->grade, '\0'};
    wb_buffer replay = {0};
    wb_json_write_line(run->replay, &replay);
    wb_bind_text(use.statement, ":title", title);
    wb_bind_whole(use.statement, ":score", run->score);
    wb_bind_text(use.statement, ":grade", grade);
    wb_bind_text(use.statement, ":replay", replay.items);
    WB_CLEAR(&replay);
    step(&use);
    *is_best = !use.failed && sqlite3_changes(use.database) > 0;
    return end(&use);
}

bool wb_list_best_grades(wb_best_grades *grades, wb_error *error) {
    enum { SONG, RECIPE, STOCK, DIFFICULTY, GRADE };
    /* SQLite takes the grade from the row that has the greatest score. */
    const char *sql = "SELECT song, recipe, stock, difficulty, grade, max(score) FROM bests "
                      "GROUP BY song, recipe, stock, difficulty";
    wb_best_grades_free(grades);
    file_use use = begin(TO_READ, error);
    bool is_prepared = prepare(&use, sql, NULL);
    while (is_prepared && step(&use)) {
        wb_best_grade grade = {
            .recipe = wb_copy_text(wb_column_text(use.statement, RECIPE)),
            .is_stock = sqlite3_column_int(use.statement, STOCK) != 0,
            .difficulty = wb_word_index(wb_column_text(use.statement, DIFFICULTY), wb_difficulty_names),
            .grade = wb_column_text(use.statement, GRADE)[0],
        };
        snprintf(grade.song, sizeof grade.song, "%s", wb_column_text(use.statement, SONG));
        WB_PUSH(grades, grade);
    }
    return end(&use);
}

void wb_best_grades_free(wb_best_grades *grades) {
    WB_EACH (grade, grades)
        free(grade->recipe);
    WB_CLEAR(grades);
}

char wb_find_best_grade(const wb_best_grades *grades, const wb_best_grade *wanted) {
    WB_EACH (grade, grades) {
        bool is_match = grade->difficulty == wanted->difficulty && grade->is_stock == wanted->is_stock &&
                        strcmp(grade->song, wanted->song) == 0 && strcmp(grade->recipe, wanted->recipe) == 0;
        if (is_match)
            return grade->grade;
    }
    return 0;
}
