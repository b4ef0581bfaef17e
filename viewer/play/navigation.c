#include "viewer/play/navigation.h"

#include "base/numbers.h"
#include "viewer/menus/library.h"
#include "viewer/menus/settings.h"
#include "viewer/play/adjust.h"
#include "viewer/play/browsing.h"
#include "viewer/play/choices.h"
#include "viewer/play/jukebox.h"
#include "viewer/play/library.h"
#include "viewer/play/practice.h"
#include "viewer/play/rebinding.h"
#include "viewer/play/screens.h"

static void restart(wb_app *app) {
    bool is_practising = wb_app_is_practising(app) && wb_is_looping(&app->overlay);
    wb_app_play_from(app, is_practising ? app->overlay.loop.low : wb_app_start_time(app));
}

static void play(wb_app *app, wb_view view) {
    if (app->overlay.screen == WB_SCREEN_LIBRARY) {
        wb_play_selected(app, view);
        return;
    }
    app->options.draw.view = view;
    wb_app_start_game(app);
}

void wb_press_button(wb_app *app, wb_button button) {
    switch (button) {
    case WB_BUTTON_PLAY:
    case WB_BUTTON_AGAIN:
        play(app, app->game_view);
        break;
    case WB_BUTTON_WATCH:
        play(app, WB_VIEW_SHOW);
        break;
    case WB_BUTTON_QUEUE:
        wb_toggle_queued(app);
        break;
    case WB_BUTTON_SHUFFLE:
        wb_shuffle(app);
        break;
    case WB_BUTTON_CLEAR_QUEUE:
        app->menus.library.queue.count = 0;
        break;
    case WB_BUTTON_SEARCH:
        app->menus.library.shows_letters = true;
        break;
    case WB_BUTTON_RESUME:
        wb_app_show(app, WB_SCREEN_PLAY);
        break;
    case WB_BUTTON_RESTART:
        restart(app);
        break;
    case WB_BUTTON_PRACTISE:
        wb_app_start_practice(app);
        break;
    case WB_BUTTON_RESULTS:
        wb_app_show(app, WB_SCREEN_RESULTS);
        break;
    case WB_BUTTON_NEXT_SONG:
        if (!wb_app_play_next(app))
            wb_app_notice(app, "There is no next song");
        break;
    case WB_BUTTON_TITLE:
        wb_app_show(app, WB_SCREEN_TITLE);
        break;
    case WB_BUTTON_SONGS:
        wb_app_show_library(app);
        break;
    case WB_BUTTON_SETTINGS:
        wb_app_open_page(app, WB_SCREEN_SETTINGS);
        break;
    case WB_BUTTON_CONTROLS:
        wb_app_open_controls(app);
        break;
    case WB_BUTTON_CALIBRATE:
        wb_app_open_page(app, WB_SCREEN_CALIBRATE);
        break;
    case WB_BUTTON_RESET:
        wb_app_reset_controls(app);
        break;
    case WB_BUTTON_BACK:
        wb_app_close_page(app);
        break;
    case WB_BUTTON_QUIT:
        app->quitting = true;
        break;
    }
}

static wb_buttons current_buttons(const wb_app *app) {
    return wb_list_buttons(&app->menus, &app->overlay, app->options.draw.view);
}

/* Above the buttons. */
static int count_rows(const wb_app *app) {
    switch (app->overlay.screen) {
    case WB_SCREEN_TITLE:
        return WB_CHOICES;
    case WB_SCREEN_RESULTS:
        return app->menus.results.review.passage_count > 0 ? 1 : 0;
    case WB_SCREEN_SETTINGS:
        return WB_SETTINGS;
    case WB_SCREEN_CONTROLS:
        return WB_FIRST_CONTROL_ROW + wb_count_controls(app->menus.rebinding.set);
    default:
        return 0;
    }
}

/* The buttons come after the last row, and before the first. */
static void move_to_other_row(wb_app *app, int steps) {
    wb_menu_focus *focus = &app->menus.focus;
    int places = count_rows(app) + 1;
    focus->row = (focus->row - WB_BUTTON_ROW + steps + places) % places + WB_BUTTON_ROW;
}

static void choose_passage(wb_app *app, int passage) {
    wb_review *review = &app->menus.results.review;
    review->chosen = (int)wb_clamp(passage, 0, review->passage_count - 1);
}

static void step_along_row(wb_app *app, int steps) {
    wb_menus *menus = &app->menus;
    int row = menus->focus.row;
    wb_screen screen = app->overlay.screen;
    if (row == WB_BUTTON_ROW) {
        menus->focus.button = (int)wb_clamp(menus->focus.button + steps, 0, current_buttons(app).count - 1);
    } else if (screen == WB_SCREEN_TITLE) {
        wb_app_refresh_offers(app);
        wb_app_choose(app, row, menus->offers[row].chosen + steps);
    } else if (screen == WB_SCREEN_RESULTS) {
        choose_passage(app, menus->results.review.chosen + steps);
    } else if (screen == WB_SCREEN_SETTINGS) {
        wb_app_step_setting(app, row, steps);
    } else if (screen == WB_SCREEN_CONTROLS && row == WB_SET_ROW) {
        wb_app_step_control_set(app, steps);
    }
}

static void accept(wb_app *app) {
    wb_menus *menus = &app->menus;
    int row = menus->focus.row;
    wb_screen screen = app->overlay.screen;
    wb_buttons buttons = current_buttons(app);
    if (row == WB_BUTTON_ROW)
        wb_press_button(app, buttons.items[WB_MIN(menus->focus.button, buttons.count - 1)]);
    else if (screen == WB_SCREEN_TITLE)
        wb_press_button(app, WB_BUTTON_PLAY);
    else if (screen == WB_SCREEN_RESULTS)
        wb_press_button(app, WB_BUTTON_PRACTISE);
    else if (screen == WB_SCREEN_CONTROLS && row != WB_SET_ROW)
        menus->rebinding.is_waiting = true;
    else if (screen == WB_SCREEN_CONTROLS || wb_user_setting_fields[row].words[0])
        step_along_row(app, 1);
}

static wb_button way_back(wb_screen screen) {
    switch (screen) {
    case WB_SCREEN_TITLE:
        return WB_BUTTON_SONGS;
    case WB_SCREEN_PAUSE:
        return WB_BUTTON_RESUME;
    case WB_SCREEN_RESULTS:
        return WB_BUTTON_TITLE;
    default:
        return WB_BUTTON_BACK;
    }
}

void wb_navigate(wb_app *app, wb_menu_action action) {
    if (app->overlay.screen == WB_SCREEN_LIBRARY && wb_browse(app, action))
        return;
    if (action == WB_MENU_UP || action == WB_MENU_DOWN)
        move_to_other_row(app, action == WB_MENU_UP ? -1 : 1);
    else if (action == WB_MENU_LEFT || action == WB_MENU_RIGHT)
        step_along_row(app, action == WB_MENU_LEFT ? -1 : 1);
    else if (action == WB_MENU_ACCEPT)
        accept(app);
    else if (action == WB_MENU_BACK)
        wb_press_button(app, way_back(app->overlay.screen));
}

bool wb_may_repeat(const wb_app *app, wb_menu_action action) {
    int row = app->menus.focus.row;
    bool is_on_switch = app->overlay.screen == WB_SCREEN_SETTINGS && row != WB_BUTTON_ROW &&
                        wb_user_setting_fields[row].words[0];
    if (action == WB_MENU_LEFT || action == WB_MENU_RIGHT)
        return !is_on_switch;
    return action >= WB_MENU_UP && action <= WB_MENU_PAGE_DOWN;
}

static void point_in_library(wb_app *app, wb_spot spot, bool is_dragging) {
    wb_library_view *library = &app->menus.library;
    if (spot.row == WB_SPOT_LETTER)
        library->letter = spot.column;
    else if (spot.row == WB_SPOT_SCROLL_BAR && is_dragging)
        wb_select_row(app, spot.down * (double)library->catalogue.shown.count);
}

void wb_point_at_spot(wb_app *app, wb_spot spot, bool is_dragging) {
    wb_menu_focus *focus = &app->menus.focus;
    wb_screen screen = app->overlay.screen;
    if (spot.row == WB_BUTTON_ROW) {
        *focus = (wb_menu_focus){WB_BUTTON_ROW, spot.column};
    } else if (screen == WB_SCREEN_LIBRARY) {
        point_in_library(app, spot, is_dragging);
    } else if (!is_dragging) {
        focus->row = spot.row;
    } else if (screen == WB_SCREEN_SETTINGS && spot.column == WB_SPOT_SLIDER && spot.row == focus->row) {
        wb_app_slide_setting(app, spot.row, spot.across);
    }
}

static void click_in_library(wb_app *app, wb_spot spot) {
    wb_library_view *library = &app->menus.library;
    if (spot.row == WB_SPOT_LETTER)
        wb_press_letter(app, spot.column);
    else if (spot.row == WB_SPOT_SEARCH_BOX)
        library->shows_letters = !library->shows_letters;
    else if (spot.row == WB_SPOT_SCROLL_BAR)
        point_in_library(app, spot, true);
    else if ((size_t)spot.column == library->catalogue.selected_row)
        wb_press_button(app, WB_BUTTON_PLAY);
    else
        wb_select_row(app, spot.column);
}

void wb_click_spot(wb_app *app, wb_spot spot) {
    wb_screen screen = app->overlay.screen;
    wb_point_at_spot(app, spot, false);
    if (spot.row == WB_BUTTON_ROW) {
        accept(app);
        return;
    }
    if (screen == WB_SCREEN_LIBRARY)
        click_in_library(app, spot);
    else if (screen == WB_SCREEN_TITLE)
        wb_app_choose(app, spot.row, spot.column);
    else if (screen == WB_SCREEN_RESULTS)
        choose_passage(app, spot.column);
    else if (spot.column == WB_SPOT_SLIDER)
        wb_app_slide_setting(app, spot.row, spot.across);
    else if (spot.column == WB_SPOT_WHOLE_ROW)
        accept(app);
    else
        step_along_row(app, spot.column == WB_SPOT_LESS ? -1 : 1);
}
