#include "viewer/play/progress.h"

#include <stdio.h>

#include "host/system/process.h"
#include "viewer/play/screens.h"

static wb_contest contest_of(const wb_content *content) {
    return (wb_contest){content->level, content->recipe, content->is_stock};
}

static void warn(wb_app *app, const char *what, const wb_error *error) {
    fprintf(stderr, "warpbeat: warning: %s: %s\n", what, error->message);
    wb_app_notice(app, "%s: %s", what, error->message);
}

static void open_ghost(wb_app *app) {
    wb_error ignored; /* the score stands without it */
    wb_playthrough_open(&app->ghost, app->game.kind, app->content);
    if (wb_playthrough_adopt_playback(&app->ghost, app->menus.best.replay, &ignored))
        wb_playthrough_start(&app->ghost, 0);
    else
        wb_playthrough_close(&app->ghost);
}

void wb_app_load_best(wb_app *app) {
    wb_best *best = &app->menus.best;
    app->game.ghost = NULL;
    wb_playthrough_close(&app->ghost);
    json_decref(best->replay);
    *best = (wb_best){0};
    if (!app->game.kind->standing || app->jukebox.loaded == WB_NO_SONG)
        return;

    wb_error error;
    wb_contest contest = contest_of(app->content);
    if (!wb_find_best(&contest, best, &error))
        warn(app, "The bests cannot be read", &error);
    if (best->replay)
        open_ghost(app);
    if (best->exists)
        wb_app_log(app, "Best: %lld, grade %c%s", (long long)best->score, best->grade,
                   app->ghost.state ? ", with a ghost" : "");
}

void wb_app_load_grades(wb_app *app) {
    wb_library_view *library = &app->menus.library;
    const wb_content *content = app->content;
    bool is_generated = !wb_is_level_finished(wb_reloader_wanted(app->reloader));
    if (is_generated || !library->recipe) {
        free(library->recipe);
        library->recipe = wb_copy_text(content->recipe);
        library->is_stock = content->is_stock;
    }
    wb_error ignored; /* reading the song's best has told of it */
    wb_list_best_grades(&library->grades, &ignored);
}

void wb_app_advance_ghost(wb_app *app) {
    wb_playthrough *game = &app->game;
    bool is_shown = app->ghost.state && app->menus.settings.values[WB_SETTING_GHOST] &&
                    wb_is_game_screen(app->base_screen) && wb_playthrough_is_live(game);
    game->ghost = is_shown ? &app->ghost : NULL;
    if (is_shown)
        wb_playthrough_advance(&app->ghost, fmax(wb_playthrough_clock(game), 0), NULL);
}

/* Why a run cannot be a best, or NULL if it can. */
static const char *why_not_counted(const wb_playthrough *game) {
    if (game->has_playback)
        return "A replay sets no best";
    if (game->used_autopilot)
        return "A run with the autopilot sets no best";
    if (game->started_at > 0 && game->lost_its_start)
        return "The level changed in play, so this sets no best";
    if (game->started_at > 0)
        return "Only a run from the start sets a best";
    if (game->kind->standing(game).score <= 0)
        return "A run with no points sets no best";
    return NULL;
}

static void compare_with_best(wb_run_results *results, int64_t score, const wb_best *best) {
    char best_score[WB_SCORE_TEXT_SIZE];
    char margin[WB_SCORE_TEXT_SIZE];
    wb_format_score(best->score, best_score);
    wb_format_score(llabs(score - best->score), margin);
    if (results->is_new_best)
        snprintf(results->verdict, sizeof results->verdict, "NEW BEST");
    else
        snprintf(results->verdict, sizeof results->verdict, "Best %s", best_score);

    if (!best->exists)
        snprintf(results->remark, sizeof results->remark, "Next time it plays beside you, as a ghost");
    else if (score == best->score)
        snprintf(results->remark, sizeof results->remark, "You have equalled it");
    else if (results->is_new_best)
        snprintf(results->remark, sizeof results->remark, "%s more than your %s", margin, best_score);
    else
        snprintf(results->remark, sizeof results->remark, "You were %s short", margin);
}

static void offer_run(wb_app *app) {
    wb_run_results *results = &app->menus.results;
    wb_app_load_best(app); /* which another window may have raised */
    wb_standing standing = app->game.kind->standing(&app->game);
    wb_best run = {
        .score = standing.score, .grade = standing.grade, .replay = app->game.kind->replay_json(&app->game)};
    wb_contest contest = contest_of(app->content);
    wb_error error;
    bool is_offered = wb_offer_run(&contest, &run, app->content->title, &results->is_new_best, &error);
    json_decref(run.replay);
    if (!is_offered) {
        snprintf(results->verdict, sizeof results->verdict, "NOT SAVED");
        snprintf(results->problem, sizeof results->problem, "%s", error.message);
        fprintf(stderr, "warpbeat: warning: the run was not saved: %s\n", error.message);
        return;
    }
    compare_with_best(results, run.score, &app->menus.best);
    if (results->is_new_best)
        wb_app_load_best(app);
}

void wb_app_finish_run(wb_app *app) {
    wb_run_results *results = &app->menus.results;
    app->run_ended_at = wb_now();
    wb_playthrough_close(&app->finished_run); /* a practice that left its loop is a run of its own */
    wb_review_free(&results->review);
    *results = (wb_run_results){.review = wb_review_run(&app->game)};
    if (app->game.kind->standing) {
        const char *reason = why_not_counted(&app->game);
        if (reason)
            snprintf(results->remark, sizeof results->remark, "%s", reason);
        else
            offer_run(app);
    }
    wb_app_show(app, WB_SCREEN_RESULTS);
    wb_app_log(app, "%s%s%s", results->verdict, results->verdict[0] ? ": " : "", results->remark);
}
