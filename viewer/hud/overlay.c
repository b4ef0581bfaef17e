#include "viewer/hud/overlay.h"

#include <stdio.h>

#include "base/numbers.h"
#include "viewer/draw/palette.h"

#define SHORTEST_DURATION 1e-3 /* seconds; a level may give 0, and it is divided by */

void wb_name_controls(wb_overlay *overlay, const wb_bindings *bindings, const wb_level *level) {
    int set = wb_control_set(level);
    wb_device device = overlay->uses_gamepad ? WB_GAMEPAD : WB_KEYBOARD;
    for (int control = 0; control < wb_count_controls(set); control++)
        wb_name_input(device, bindings->inputs[device][set][control], overlay->control_names[control]);
}

bool wb_shows_timeline(const wb_overlay *overlay, wb_view view) {
    if (overlay->screen == WB_SCREEN_PLAY)
        return overlay->showing_timeline || view == WB_VIEW_SPECTRUM;
    return overlay->screen == WB_SCREEN_PAUSE;
}

wb_colour wb_display_colour(wb_colour linear, double opacity) {
    return (wb_colour){sqrtf(linear.r), sqrtf(linear.g), sqrtf(linear.b), (float)opacity};
}

wb_colour wb_hud_accent(const wb_playthrough *game) {
    return wb_display_colour(wb_palette_at(game->content->level, game->time).accent, 1);
}

double wb_share_of_level(const wb_level *level, double time) {
    return wb_clamp(time / fmax(wb_level_about(level)->duration, SHORTEST_DURATION), 0, 1);
}

double wb_shown_bpm(const wb_level *level) {
    return wb_round(wb_level_about(level)->bpm, 100);
}

wb_clock_text wb_format_clock(double seconds) {
    int whole = (int)wb_clamp(seconds, 0, INT32_MAX);
    wb_clock_text clock;
    if (whole < 3600)
        snprintf(clock.text, sizeof clock.text, "%d:%02d", whole / 60, whole % 60);
    else
        snprintf(clock.text, sizeof clock.text, "%d:%02d:%02d", whole / 3600, whole / 60 % 60, whole % 60);
    return clock;
}

void wb_format_score(long long score, char text[WB_SCORE_TEXT_SIZE]) {
    char digits[24];
    int digit_count = snprintf(digits, sizeof digits, "%lld", score);
    size_t length = 0;
    for (int i = 0; i < digit_count; i++) {
        bool starts_thousand = i > 0 && (digit_count - i) % 3 == 0;
        if (starts_thousand) {
            text[length] = ',';
            length++;
        }
        text[length] = digits[i];
        length++;
    }
    text[length] = '\0';
}
