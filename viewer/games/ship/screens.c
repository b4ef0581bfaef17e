#include "viewer/games/ship/screens.h"

#include "viewer/games/ship/flight.h"
#include "viewer/hud/help.h"

/* A grade comes from the share of the pickups that were collected, less a penalty for hits. That is
 * HIT_PENALTY for a hit in every SECONDS_PER_HIT, so that a long song is not marked harder. A short one is
 * allowed FEWEST_ALLOWED_HITS. */
#define HIT_PENALTY 0.6
#define SECONDS_PER_HIT 4
#define FEWEST_ALLOWED_HITS 10
#define GRADE_S_SHARE 0.95 /* and no hits at all */
#define GRADE_A_MERIT 0.82
#define GRADE_B_MERIT 0.62
#define GRADE_C_MERIT 0.4

#define ROW_WIDTH 620.0

/* The caller frees it. */
static char *name_steering(const wb_overlay *overlay) {
    return wb_format("%s %s", overlay->control_names[WB_CONTROL_LEFT],
                     overlay->control_names[WB_CONTROL_RIGHT]);
}

void wb_draw_ship_title(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay, double y) {
    (void)game;
    char *steering = name_steering(overlay);
    const wb_key_hint flying[] = {
        {steering, overlay->uses_gamepad ? "steer, or use the stick" : "steer, or use the mouse"},
        {overlay->control_names[WB_CONTROL_FIRE], "fire"},
        {overlay->uses_gamepad ? "Start" : "Esc", "pause"},
        {0},
    };
    wb_draw_hints(canvas, y, flying);
    free(steering);
}

void wb_draw_ship_help(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay) {
    char *steering = name_steering(overlay);
    const wb_key_hint flying[] = {
        {steering, "steer; or use the mouse or a stick"},
        {overlay->control_names[WB_CONTROL_FIRE], "fire; or click, or pull a trigger"},
        {"Esc  P", "pause; or the right mouse button"},
        {"R  O", "restart; autopilot"},
        {"Ctrl+,  Ctrl+.", "the song before, or the next"},
        {"1 2 3 4  Tab", "tunnel, field, spectrum, show"},
        {"F2  −  +", "measure the sound's delay; change it"},
        {"F5  F11", "settings; full screen"},
        {"Backspace", "back to the title"},
        {"Ctrl+Q", "quit"},
        {0},
    };
    wb_draw_help_list(canvas, WB_FIRST_HELP_LIST, "FLYING", flying, wb_hud_accent(game));
    free(steering);
}

static char grade_of(const wb_scoreboard *scoreboard, double duration) {
    int pickups = scoreboard->collected + scoreboard->missed;
    double share = 1;
    if (pickups > 0)
        share = (double)scoreboard->collected / pickups;
    if (scoreboard->hits == 0 && share >= GRADE_S_SHARE)
        return 'S';

    double allowed_hits = fmax(duration / SECONDS_PER_HIT, FEWEST_ALLOWED_HITS);
    double merit = share - HIT_PENALTY * scoreboard->hits / allowed_hits;
    if (merit >= GRADE_A_MERIT)
        return 'A';
    if (merit >= GRADE_B_MERIT)
        return 'B';
    if (merit >= GRADE_C_MERIT)
        return 'C';
    return 'D';
}

static wb_point row_place(int row) {
    return (wb_point){WB_RESULTS_LEFT, 522 + 56 * row};
}

static void draw_result_table(wb_canvas *canvas, const wb_scoreboard *scoreboard) {
    int pickups = scoreboard->collected + scoreboard->missed;
    wb_draw_result_row(canvas, row_place(0), ROW_WIDTH, "Collected", "%d of %d", scoreboard->collected,
                       pickups);
    wb_draw_result_row(canvas, row_place(1), ROW_WIDTH, "Best combo", "%d", scoreboard->best_combo);
    wb_draw_result_row(canvas, row_place(2), ROW_WIDTH, "Close calls", "%d", scoreboard->close_calls);
    wb_draw_result_row(canvas, row_place(3), ROW_WIDTH, "Destroyed", "%d", scoreboard->destroyed);
    wb_draw_result_row(canvas, row_place(4), ROW_WIDTH, "Hits taken", "%d", scoreboard->hits);
}

wb_standing wb_ship_standing(const wb_playthrough *game) {
    const wb_scoreboard *scoreboard = &wb_flight_of(game)->world.scoreboard;
    return (wb_standing){scoreboard->score,
                         grade_of(scoreboard, wb_level_about(game->content->level)->duration)};
}

void wb_draw_ship_results(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options) {
    (void)options;
    const wb_scoreboard *scoreboard = &wb_flight_of(game)->world.scoreboard;
    char grade = wb_ship_standing(game).grade;
    wb_text_style grade_style = {.size = 300, .align = WB_ALIGN_CENTRE, .bold = true};
    grade_style.colour = grade == 'S' ? wb_gold(1) : wb_hud_accent(game);
    wb_draw_final_score(canvas, scoreboard->score);
    wb_draw_text(canvas, 1330, 700, grade_style, "%c", grade);
    draw_result_table(canvas, scoreboard);
}
