#include "viewer/menus/pause.h"

#include "base/numbers.h"
#include "viewer/menus/buttons.h"

char *wb_describe_place(const wb_level *level, double time) {
    const wb_level_info *info = wb_level_about(level);
    time = wb_clamp(time + WB_BOUNDARY_MARGIN_SECONDS, 0, info->duration);
    wb_buffer text = {0};
    wb_append_format(&text, "%s of %s", wb_format_clock(time).text, wb_format_clock(info->duration).text);
    wb_position position = wb_level_position(level, time);
    if (info->has_pulse && position.bar >= 1)
        wb_append_format(&text, "   ·   bar %d, beat %d", position.bar, (int)position.beat);
    return text.items;
}

void wb_draw_pause(const wb_menu_picture *picture) {
    static const wb_key_hint for_keyboard[] = {
        {"Esc", "resume"}, {"R", "restart"}, {"← →", "choose"}, {"F1", "all keys"}, {0}};
    static const wb_key_hint for_gamepad[] = {{"Start", "resume"}, {"← →", "choose"}, {"A", "do it"}, {0}};
    const wb_text_style heading = {.size = 72, .colour = wb_white(1), .bold = true, .spacing = 0.2};
    const wb_text_style details = {.size = 28, .colour = picture->accent, .bold = true, .spacing = 0.04};
    wb_canvas *canvas = picture->canvas;
    char *place = wb_describe_place(picture->game->content->level, wb_playthrough_place(picture->game));
    wb_draw_box(canvas, (wb_rectangle){360, 180, 1200, 320}, WB_PANEL_RADIUS, wb_black(0.85));
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 268, wb_centred(heading), "PAUSED");
    wb_draw_text(canvas, WB_CANVAS_CENTRE, 318, wb_centred(details), "%s", place);
    wb_draw_buttons(picture, 350);
    wb_draw_menu_hints(picture, 464, for_keyboard, for_gamepad);
    free(place);
}
