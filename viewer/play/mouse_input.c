#include "viewer/play/mouse_input.h"

#include "base/numbers.h"
#include "viewer/hud/mix_panel.h"
#include "viewer/hud/timeline.h"
#include "viewer/play/browsing.h"
#include "viewer/play/calibration.h"
#include "viewer/play/control_input.h"
#include "viewer/play/navigation.h"
#include "viewer/play/screens.h"

/* The mouse crosses the whole field in this share of the window's width, so that it need not go far. */
#define USUAL_POINTER_SPAN 0.6
#define WIDEST_POINTER_SPAN 0.95 /* so that it can reach both edges */

enum {
    TIMELINE_MARGIN_PIXELS = 4, /* a click this far above the timeline still counts */
    SONGS_PER_NOTCH = 3,
};

static double pointer_span(const wb_app *app) {
    return fmin(USUAL_POINTER_SPAN / app->controls.sensitivity, WIDEST_POINTER_SPAN);
}

/* Seeks if the point is on the timeline and `may_seek`, and otherwise steers toward it. */
static void point_at(wb_app *app, int x, int y, bool may_seek) {
    int width;
    int height;
    SDL_GetWindowSize(app->window.handle, &width, &height);
    wb_rectangle frame = wb_usual_frame(width, height);
    wb_rectangle timeline = wb_area_in_pixels(frame, width, wb_timeline_area(frame));
    bool is_on_timeline =
        wb_shows_timeline(&app->overlay, app->options.draw.view) && y >= timeline.y - TIMELINE_MARGIN_PIXELS;

    if (may_seek && is_on_timeline) {
        double share = wb_clamp((x - timeline.x) / timeline.width, 0, 1);
        wb_app_seek(app, share * wb_level_about(app->content->level)->duration);
    } else if (app->overlay.screen == WB_SCREEN_PLAY) {
        double from_centre = (double)x / width - 0.5;
        app->controls.pointer_x = 0.5 + from_centre / pointer_span(app);
    }
}

/* Returns whether there is one at the point. */
static bool play_finding_at(wb_app *app, int x, int y) {
    if (app->options.draw.view != WB_VIEW_SPECTRUM || !wb_is_game_screen(app->overlay.screen))
        return false;
    int width;
    int height;
    SDL_GetWindowSize(app->window.handle, &width, &height);
    wb_spectrum_layout layout = wb_lay_out_spectrum(width, height);
    wb_mix_finding findings[WB_SHOWN_FINDINGS];
    size_t count = WB_MIN(wb_list_shown_findings(app->content, findings), (size_t)WB_SHOWN_FINDINGS);
    for (size_t i = 0; i < count; i++) {
        wb_rectangle box = wb_area_in_pixels(layout.frame, width, wb_finding_area(&layout, i));
        if (x < box.x || x >= box.x + box.width || y < box.y || y >= box.y + box.height)
            continue;
        app->overlay.loop = (wb_interval){0};
        wb_app_seek(app, findings[i].time - WB_FINDING_LEAD_SECONDS);
        wb_app_show(app, WB_SCREEN_PLAY);
        return true;
    }
    return false;
}

static bool find_spot(const wb_app *app, int x, int y, wb_spot *spot) {
    int width;
    int height;
    SDL_GetWindowSize(app->window.handle, &width, &height);
    return !app->menus.rebinding.is_waiting &&
           wb_find_spot(wb_renderer_canvas(app->renderer), (x + 0.5) / width, (y + 0.5) / height, spot);
}

void wb_handle_mouse_motion(wb_app *app, const SDL_MouseMotionEvent *event) {
    /* A button that is still down from another screen drags nothing. */
    bool is_dragging = (event->state & SDL_BUTTON_LMASK) != 0 && app->clicked_screen == app->overlay.screen;
    wb_spot spot;
    if (find_spot(app, event->x, event->y, &spot))
        wb_point_at_spot(app, spot, is_dragging);
    else
        point_at(app, event->x, event->y, is_dragging);
}

static void click(wb_app *app, const SDL_MouseButtonEvent *event) {
    wb_spot spot;
    if (app->overlay.screen == WB_SCREEN_CALIBRATE)
        wb_app_tap(app, event->timestamp);
    else if (app->overlay.screen == WB_SCREEN_HELP)
        wb_app_close_page(app);
    else if (find_spot(app, event->x, event->y, &spot))
        wb_click_spot(app, spot);
    else if (!play_finding_at(app, event->x, event->y))
        point_at(app, event->x, event->y, true);
}

void wb_handle_mouse_button(wb_app *app, const SDL_MouseButtonEvent *event) {
    if (event->button == SDL_BUTTON_LEFT && wb_is_late_press(app))
        return;
    /* The second half of a double click must not land on the screen that the first has opened. */
    bool is_left_over = event->clicks > 1 && app->clicked_screen != app->overlay.screen;
    app->clicked_screen = app->overlay.screen;
    app->overlay.uses_gamepad = false;
    app->countdown_ends_at = 0;
    if (app->menus.rebinding.is_waiting)
        app->menus.rebinding.is_waiting = false;
    else if (event->button == SDL_BUTTON_LEFT && !is_left_over)
        click(app, event);
    else if (event->button == SDL_BUTTON_RIGHT && app->overlay.screen == WB_SCREEN_PLAY)
        wb_app_show(app, WB_SCREEN_PAUSE);
    else if (event->button == SDL_BUTTON_RIGHT)
        wb_navigate(app, WB_MENU_BACK);
}

void wb_handle_mouse_wheel(wb_app *app, const SDL_MouseWheelEvent *event) {
    if (app->overlay.screen == WB_SCREEN_LIBRARY && event->y != 0)
        wb_select_row(app, (double)app->menus.library.catalogue.selected_row - SONGS_PER_NOTCH * event->y);
}
