#include "viewer/menus/menus.h"

#include "viewer/menus/calibration_screen.h"
#include "viewer/menus/help_screen.h"
#include "viewer/menus/library.h"
#include "viewer/menus/pause.h"
#include "viewer/menus/results.h"
#include "viewer/menus/settings.h"
#include "viewer/menus/title.h"

#define MENU_WIDTH 1280.0 /* of the widest panel, with a border */

wb_menu_focus wb_first_focus(wb_screen screen) {
    if (screen == WB_SCREEN_TITLE)
        return (wb_menu_focus){.row = WB_CHOICE_DIFFICULTY};
    bool starts_at_top = screen == WB_SCREEN_SETTINGS || screen == WB_SCREEN_CONTROLS;
    return (wb_menu_focus){.row = starts_at_top ? 0 : WB_BUTTON_ROW};
}

/* A video of the show can end on these, as it has no results. */
static void draw_credits(const wb_menu_picture *picture) {
    const wb_content *content = picture->game->content;
    const wb_text_style title = {.size = 58, .colour = wb_white(1), .bold = true, .max_width = 1000};
    const wb_text_style artist = {.size = 32, .colour = wb_white(0.8), .spacing = 0.03, .max_width = 1000};
    wb_draw_box(picture->canvas, (wb_rectangle){400, 420, 1120, 240}, WB_PANEL_RADIUS, wb_black(0.8));
    wb_draw_text(picture->canvas, WB_CANVAS_CENTRE, 536, wb_centred(title), "%s", content->title);
    wb_draw_text(picture->canvas, WB_CANVAS_CENTRE, 588, wb_centred(artist), "%s", content->artist);
}

void wb_draw_menu(const wb_menu_picture *picture) {
    wb_rectangle usual_frame = wb_canvas_frame(picture->canvas);
    wb_screen screen = picture->overlay->screen;
    if (screen != WB_SCREEN_HELP) /* which fits itself to the window */
        wb_canvas_set_frame(picture->canvas, wb_frame_holding(usual_frame, MENU_WIDTH, 0));
    switch (screen) {
    case WB_SCREEN_PLAY:
        break;
    case WB_SCREEN_TITLE:
        wb_draw_title(picture);
        break;
    case WB_SCREEN_PAUSE:
        wb_draw_pause(picture);
        break;
    case WB_SCREEN_RESULTS:
        if (picture->options->view == WB_VIEW_SHOW)
            draw_credits(picture);
        else
            wb_draw_results(picture);
        break;
    case WB_SCREEN_HELP:
        wb_draw_help_screen(picture);
        break;
    case WB_SCREEN_CALIBRATE:
        wb_draw_calibration(picture);
        break;
    case WB_SCREEN_LIBRARY:
        wb_draw_library(picture);
        break;
    case WB_SCREEN_SETTINGS:
        wb_draw_settings(picture);
        break;
    case WB_SCREEN_CONTROLS:
        wb_draw_controls(picture);
        break;
    }
    wb_canvas_set_frame(picture->canvas, usual_frame);
}

void wb_menus_free(wb_menus *menus) {
    json_decref(menus->best.replay);
    wb_review_free(&menus->results.review);
    wb_library_view *library = &menus->library;
    wb_catalogue_free(&library->catalogue);
    wb_best_grades_free(&library->grades);
    WB_CLEAR(&library->queue);
    free(library->recipe);
    free(library->advice);
}
