#include "viewer/games/keys/screens.h"

#include "base/numbers.h"
#include "viewer/games/keys/highway.h"
#include "viewer/games/keys/performance.h"
#include "viewer/hud/help.h"

/* The least accuracy for each grade, in hundredths of a percent. An S also needs an unbroken combo. */
enum { GRADE_S = 9700, GRADE_A = 9000, GRADE_B = 8000, GRADE_C = 6500 };

#define COLUMN_WIDTH 440.0
#define SECOND_COLUMN_X 1010.0

/* Such as "D F J K". The caller frees it. */
static char *list_keys(const wb_playthrough *game, const wb_overlay *overlay) {
    wb_buffer list = {0};
    wb_append_text(&list, overlay->control_names[0]);
    for (int lane = 1; lane < wb_performance_of(game)->lanes.count; lane++)
        wb_append_format(&list, " %s", overlay->control_names[lane]);
    return list.items;
}

void wb_draw_keys_title(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay, double y) {
    char *keys = list_keys(game, overlay);
    const wb_key_hint with_keys[] = {{keys, "the lanes"}, {"F3 F4", "scroll speed"}, {"Esc", "pause"}, {0}};
    const wb_key_hint with_gamepad[] = {{keys, "the lanes"}, {"Start", "pause"}, {0}};
    wb_draw_hints(canvas, y, overlay->uses_gamepad ? with_gamepad : with_keys);
    free(keys);
}

void wb_draw_keys_help(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay) {
    char *keys = list_keys(game, overlay);
    bool has_arrows = wb_performance_of(game)->lanes.count == 4 && !overlay->uses_gamepad;
    char *lanes = wb_format("%s%s", keys, has_arrows ? "; or ← ↓ ↑ →" : "");
    const wb_key_hint playing[] = {
        {"Lanes", lanes},
        {"F3  F4", "scroll slower, or faster"},
        {"Esc", "pause; Backspace for the title"},
        {"Ctrl", "hold it with any letter, comma or dot"},
        {"R  O", "restart; autopilot"},
        {",  .", "the song before, or the next"},
        {"1 2 3 4  Tab", "tunnel, flat lanes, spectrum, show"},
        {"F2  −  +", "measure the sound's delay; change it"},
        {"F5  F11", "settings; full screen"},
        {"Q", "quit"},
        {0},
    };
    wb_draw_help_list(canvas, WB_FIRST_HELP_LIST, "PLAYING", playing, wb_hud_accent(game));
    free(lanes);
    free(keys);
}

static bool is_full_combo(const wb_keys_score *score) {
    return score->hits > 0 && score->counts[WB_MISS] == 0 && score->strays == 0;
}

static char grade_of(const wb_keys_score *score) {
    int accuracy = wb_keys_accuracy(score);
    if (accuracy >= GRADE_S && is_full_combo(score))
        return 'S';
    if (accuracy >= GRADE_A)
        return 'A';
    if (accuracy >= GRADE_B)
        return 'B';
    return accuracy >= GRADE_C ? 'C' : 'D';
}

static wb_point row_place(double x, int row) {
    return (wb_point){x, 560 + 56 * row};
}

/* Each row's rule is coloured for its share of all the judgements. */
static void draw_counts(wb_canvas *canvas, const wb_keys_score *score, bool is_colour_blind) {
    static const char *const names[WB_JUDGEMENTS] = {"Perfect", "Great", "Good", "Bad", "Miss"};
    int64_t total = 0;
    for (int judgement = 0; judgement < WB_JUDGEMENTS; judgement++)
        total += score->counts[judgement];
    for (int judgement = 0; judgement < WB_JUDGEMENTS; judgement++) {
        wb_point place = row_place(WB_RESULTS_LEFT, judgement);
        int64_t count = score->counts[judgement];
        wb_rectangle bar = {place.x, place.y + 46, COLUMN_WIDTH * (double)count / (double)WB_MAX(total, 1),
                            5};
        wb_draw_result_row(canvas, place, COLUMN_WIDTH, names[judgement], "%lld", (long long)count);
        wb_draw_box(canvas, bar, 2,
                    wb_display_colour(wb_judgement_colour((wb_judgement)judgement, is_colour_blind), 1));
    }
}

static void draw_timing(wb_canvas *canvas, const wb_keys_score *score) {
    const double x = SECOND_COLUMN_X;
    long mean = lround((double)score->error_sum / (double)WB_MAX(score->hits, 1));
    const char *side = mean < 0 ? " early" : " late";
    wb_draw_result_row(canvas, row_place(x, 0), COLUMN_WIDTH, "Best combo", "%lld",
                       (long long)score->best_combo);
    wb_draw_result_row(canvas, row_place(x, 1), COLUMN_WIDTH, "Mean error", "%ld ms%s", labs(mean),
                       mean == 0 ? "" : side);
    wb_draw_result_row(canvas, row_place(x, 2), COLUMN_WIDTH, "Early, late", "%lld, %lld",
                       (long long)score->early, (long long)score->late);
    wb_draw_result_row(canvas, row_place(x, 3), COLUMN_WIDTH, "Broken holds", "%lld",
                       (long long)score->broken_holds);
    wb_draw_result_row(canvas, row_place(x, 4), COLUMN_WIDTH, "Strays", "%lld", (long long)score->strays);
}

wb_standing wb_keys_standing(const wb_playthrough *game) {
    const wb_keys_score *score = &wb_performance_of(game)->judge.score;
    return (wb_standing){score->score, grade_of(score)};
}

void wb_draw_keys_results(wb_canvas *canvas, const wb_playthrough *game, const wb_draw_options *options) {
    const wb_keys_score *score = &wb_performance_of(game)->judge.score;
    char grade = grade_of(score);
    const wb_text_style accuracy = {.size = 36, .colour = wb_white(0.9), .bold = true};
    wb_text_style grade_style = {.size = 250, .align = WB_ALIGN_CENTRE, .bold = true};
    grade_style.colour = grade == 'S' ? wb_gold(1) : wb_hud_accent(game);
    wb_draw_final_score(canvas, score->score);
    wb_draw_text(canvas, WB_RESULTS_LEFT, 520, accuracy, "%.2f%%%s", wb_keys_accuracy(score) / 100.0,
                 is_full_combo(score) ? "  ·  full combo" : "");
    wb_draw_text(canvas, 1360, 520, grade_style, "%c", grade);
    draw_counts(canvas, score, options->is_colour_blind);
    draw_timing(canvas, score);
}
