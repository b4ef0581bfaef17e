#include "viewer/play/practice.h"

#include <assert.h>

#include "viewer/play/screens.h"
#include "viewer/review.h"

/* A game with no lead-in of its own starts this long before the passage, so that the player sees it coming.
 */
#define RUN_UP_SECONDS 2.0
/* Time enough for the passage's last notes to be judged, and its last pickups to pass. */
#define RUN_OUT_SECONDS 0.5

static const wb_weak_passage *chosen_passage(const wb_app *app) {
    const wb_review *review = &app->menus.results.review;
    assert(review->chosen < review->passage_count);
    return &review->passages[review->chosen];
}

void wb_app_start_practice(wb_app *app) {
    assert(!wb_app_is_practising(app));
    wb_interval span = chosen_passage(app)->span;
    app->finished_run = app->game;
    app->game = (wb_playthrough){0};
    wb_playthrough_open(&app->game, app->finished_run.kind, app->content);
    double run_up = app->game.kind->lead_in_seconds > 0 ? WB_EARLY_SPAWN_SECONDS : RUN_UP_SECONDS;
    app->overlay.loop = (wb_interval){fmax(span.low - run_up, 0), span.high + RUN_OUT_SECONDS};
    app->practice_round = 0;
    wb_app_notice(app, "Practising %s to %s. Pause to leave.", wb_format_clock(span.low).text,
                  wb_format_clock(span.high).text);
    wb_app_play_from(app, app->overlay.loop.low);
}

void wb_app_report_round(wb_app *app) {
    const wb_weak_passage *passage = chosen_passage(app);
    wb_mistakes mistakes = {0};
    int counts[WB_MISTAKE_KINDS] = {0};
    app->game.kind->list_mistakes(&app->game, &mistakes);
    wb_count_mistakes(&mistakes, passage->span, counts);
    WB_CLEAR(&mistakes);
    char *text = wb_describe_mistakes(app->game.kind, counts);
    app->practice_round++;
    wb_app_notice(app, "Round %d: %s", app->practice_round, text);
    free(text);
}
