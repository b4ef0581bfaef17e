/* A player's best runs, in $XDG_DATA_HOME/warpbeat/bests.sqlite. Each call opens the file anew, and each
 * change is one statement, so two windows lose nothing of each other's. A file that is damaged, or of a later
 * version, is never written to. Errors name the file. */
#ifndef WB_VIEWER_SAVED_BESTS_H
#define WB_VIEWER_SAVED_BESTS_H

#include <jansson.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "level/warpbeat-level.h"

/* Levels that play alike have the same key. It is stored, so it must never change. */
uint64_t wb_level_key(const wb_level *level);

/* What a run competes in. Runs compete if their levels play alike, even for two files, so that new tags keep
 * a song's bests. Runs of a stock recipe also compete if they have the song, recipe and difficulty in common,
 * so that an upgrade which hears the song a little differently keeps them too. */
typedef struct {
    const wb_level *level;
    const char *recipe;
    bool is_stock; /* a built-in recipe, with no flags */
} wb_contest;

typedef struct {
    bool exists;
    int64_t score;
    char grade;
    char date[sizeof "2000-01-31"];
    json_t *replay; /* NULL if it was run on a level that plays differently */
} wb_best;

/* The caller releases the replay. */
bool wb_find_best(const wb_contest *contest, wb_best *best, wb_error *error);
/* Keeps a run that has beaten every other, and says whether it has. Its date is today's. */
bool wb_offer_run(const wb_contest *contest, const wb_best *run, const char *title, bool *is_best,
                  wb_error *error);

/* The grade of each best, for the library. */
typedef struct {
    char song[WB_HASH_SIZE];
    char *recipe;
    bool is_stock;
    int difficulty;
    char grade;
} wb_best_grade;

typedef WB_LIST(wb_best_grade) wb_best_grades;

/* Replaces the list's items. */
bool wb_list_best_grades(wb_best_grades *grades, wb_error *error);
void wb_best_grades_free(wb_best_grades *grades);
/* The grade of the one that matches the rest of `wanted`, or 0. */
char wb_find_best_grade(const wb_best_grades *grades, const wb_best_grade *wanted);

#endif
