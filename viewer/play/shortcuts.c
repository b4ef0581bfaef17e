#include "viewer/play/shortcuts.h"

#include "viewer/play/adjust.h"
#include "viewer/play/browsing.h"
#include "viewer/play/calibration.h"
#include "viewer/play/feedback.h"
#include "viewer/play/jukebox.h"
#include "viewer/play/navigation.h"
#include "viewer/play/screens.h"
#include "viewer/play/transport.h"

static const char *on_or_off(bool is_on) {
    return is_on ? "on" : "off";
}

static void toggle_page(wb_app *app, wb_screen page) {
    if (app->overlay.screen == page)
        wb_app_close_page(app);
    else
        wb_app_open_page(app, page);
}

static void toggle_autopilot(wb_app *app) {
    app->autopilot = !app->autopilot;
    wb_app_notice(app, "Autopilot %s", on_or_off(app->autopilot));
}

static void cycle_click_mode(wb_app *app) {
    static const char *const names[WB_CLICK_MODES] = {"off", "on beats", "on spawns"};
    app->click_mode = (app->click_mode + 1) % WB_CLICK_MODES;
    wb_app_notice(app, "Click %s", names[app->click_mode]);
    wb_app_update_mixer(app);
}

static void toggle_eq(wb_app *app) {
    bool has_eq = app->content->music.analysis.eq.count > 0;
    app->overlay.hearing_eq = has_eq && !app->overlay.hearing_eq;
    if (!has_eq)
        wb_app_notice(app, "There is no EQ; give one with --eq");
    else if (app->overlay.hearing_eq)
        wb_app_notice(app, "Hearing the EQ");
    else
        wb_app_notice(app, "Hearing the track");
    wb_app_update_mixer(app);
}

static void toggle_vsync(wb_app *app) {
    if (SDL_GL_SetSwapInterval(app->vsync ? 0 : 1) != 0) {
        wb_app_notice(app, "Vsync cannot be changed here");
        return;
    }
    app->vsync = !app->vsync;
    wb_app_notice(app, "Vsync %s", on_or_off(app->vsync));
}

static void change_scroll_speed(wb_app *app, int steps) {
    if (wb_level_about(app->content->level)->lanes > 0)
        wb_app_step_setting(app, WB_SETTING_SCROLL_SPEED, steps);
}

static void press_on_any_screen(wb_app *app, SDL_Keycode key) {
    if (key >= SDLK_1 && key < SDLK_1 + WB_VIEWS)
        wb_app_set_view(app, (wb_view)(key - SDLK_1));
    else if (key == SDLK_TAB)
        wb_app_set_view(app, (app->options.draw.view + 1) % WB_VIEWS);
    else if (key == SDLK_F1 || key == SDLK_h)
        toggle_page(app, WB_SCREEN_HELP);
    else if (key == SDLK_F2 || key == SDLK_k)
        wb_app_open_page(app, WB_SCREEN_CALIBRATE);
    else if (key == SDLK_F5)
        toggle_page(app, WB_SCREEN_SETTINGS);
    else if (key == SDLK_MINUS)
        wb_app_step_setting(app, WB_SETTING_LATENCY, -1);
    else if (key == SDLK_EQUALS || key == SDLK_PLUS)
        wb_app_step_setting(app, WB_SETTING_LATENCY, 1);
    else if (key == SDLK_F3)
        change_scroll_speed(app, -1);
    else if (key == SDLK_F4)
        change_scroll_speed(app, 1);
    else if (key == SDLK_n)
        wb_look_watcher_choose_next(app->look_watcher);
    else if (key == SDLK_o)
        toggle_autopilot(app);
    else if (key == SDLK_c)
        cycle_click_mode(app);
    else if (key == SDLK_e)
        toggle_eq(app);
    else if (key == SDLK_v)
        toggle_vsync(app);
    else if (key == SDLK_F11)
        wb_app_set_setting(app, WB_SETTING_FULL_SCREEN, !wb_gl_window_is_fullscreen(&app->window));
    else if (key == SDLK_t)
        app->overlay.showing_timeline = !app->overlay.showing_timeline;
    else if (key == SDLK_f)
        app->showing_fps = !app->showing_fps;
    else if (key == SDLK_q)
        app->quitting = true;
}

static bool is_pause_key(const wb_app *app, SDL_Keycode key) {
    if (key == SDLK_SPACE) /* in the other views it fires */
        return !wb_is_playable_view(app->options.draw.view);
    return key == SDLK_ESCAPE || key == SDLK_p;
}

/* A show has no title, so it goes to the library if that has other songs. */
static void leave_game(wb_app *app) {
    bool has_other_songs = app->menus.library.catalogue.songs.count > 1;
    wb_press_button(app, wb_app_is_show(app) && has_other_songs ? WB_BUTTON_SONGS : WB_BUTTON_TITLE);
}

/* This and the next two return whether the key is theirs. */
static bool press_in_game(wb_app *app, SDL_Keycode key) {
    if (is_pause_key(app, key))
        wb_app_show(app, app->overlay.screen == WB_SCREEN_PAUSE ? WB_SCREEN_PLAY : WB_SCREEN_PAUSE);
    else if (key == SDLK_BACKSPACE)
        leave_game(app);
    else if (key == SDLK_r)
        wb_press_button(app, WB_BUTTON_RESTART);
    else if (key == SDLK_PERIOD || key == SDLK_AUDIONEXT)
        wb_press_button(app, WB_BUTTON_NEXT_SONG);
    else if (key == SDLK_COMMA || key == SDLK_AUDIOPREV)
        wb_app_play_previous(app);
    else if (key == SDLK_HOME)
        wb_app_seek(app, 0);
    else if (key == SDLK_LEFTBRACKET || key == SDLK_RIGHTBRACKET)
        wb_app_skip_bar(app, key == SDLK_LEFTBRACKET ? WB_SKIP_BACK : WB_SKIP_FORWARD);
    else if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN)
        wb_app_skip_section(app, key == SDLK_PAGEUP ? WB_SKIP_BACK : WB_SKIP_FORWARD);
    else if (key == SDLK_l)
        wb_app_toggle_loop(app);
    else
        return false;
    return true;
}

/* A key that types is the search's, which gets it as text. */
static bool press_in_library(wb_app *app, const SDL_Keysym *key) {
    if (key->sym == SDLK_BACKSPACE)
        wb_erase_in_search(app);
    else if (key->sym == SDLK_TAB)
        wb_press_button(app, WB_BUTTON_QUEUE);
    else
        return (key->mod & KMOD_CTRL) == 0 && key->sym >= SDLK_SPACE && (key->sym & SDLK_SCANCODE_MASK) == 0;
    return true;
}

static bool press_on_screen(wb_app *app, const SDL_Keysym *key, Uint32 timestamp) {
    wb_screen screen = app->overlay.screen;
    if (wb_is_game_screen(screen))
        return press_in_game(app, key->sym);
    if (screen == WB_SCREEN_LIBRARY)
        return press_in_library(app, key);
    bool is_space = key->sym == SDLK_SPACE;
    if (screen == WB_SCREEN_CALIBRATE && (is_space || key->sym == SDLK_RETURN))
        wb_app_tap(app, timestamp);
    else if (key->sym == SDLK_BACKSPACE && (screen == WB_SCREEN_RESULTS || screen == WB_SCREEN_TITLE))
        wb_navigate(app, WB_MENU_BACK);
    else if (is_space && (screen == WB_SCREEN_TITLE || screen == WB_SCREEN_SETTINGS))
        wb_navigate(app, WB_MENU_ACCEPT);
    else
        return false;
    return true;
}

static wb_menu_action action_of(SDL_Keycode key) {
    static const SDL_Keycode keys[] = {
        [WB_MENU_UP] = SDLK_UP,       [WB_MENU_DOWN] = SDLK_DOWN,      [WB_MENU_LEFT] = SDLK_LEFT,
        [WB_MENU_RIGHT] = SDLK_RIGHT, [WB_MENU_PAGE_UP] = SDLK_PAGEUP, [WB_MENU_PAGE_DOWN] = SDLK_PAGEDOWN,
        [WB_MENU_FIRST] = SDLK_HOME,  [WB_MENU_LAST] = SDLK_END,       [WB_MENU_ACCEPT] = SDLK_RETURN,
        [WB_MENU_BACK] = SDLK_ESCAPE,
    };
    for (size_t action = WB_MENU_UP; action < WB_COUNT(keys); action++)
        if (keys[action] == key)
            return (wb_menu_action)action;
    return WB_MENU_NOTHING;
}

/* A key that was held as the screen changed does not repeat on the new one. */
static bool may_repeat(const wb_app *app, SDL_Keycode key) {
    if (key == SDLK_LEFTBRACKET || key == SDLK_RIGHTBRACKET || key == SDLK_F3 || key == SDLK_F4)
        return true;
    if (key != app->repeat.key || wb_is_game_screen(app->overlay.screen))
        return false;
    return (key == SDLK_BACKSPACE && app->overlay.screen == WB_SCREEN_LIBRARY) ||
           wb_may_repeat(app, action_of(key));
}

void wb_press_key(wb_app *app, const SDL_KeyboardEvent *event, Uint32 timestamp) {
    SDL_Keysym key = event->keysym;
    if (key.sym == SDLK_KP_ENTER)
        key.sym = SDLK_RETURN;
    if (event->repeat && !may_repeat(app, key.sym))
        return;
    app->repeat.key = key.sym;
    app->countdown_ends_at = 0;
    if (press_on_screen(app, &key, timestamp))
        return;
    wb_menu_action action = action_of(key.sym);
    if (action == WB_MENU_NOTHING)
        press_on_any_screen(app, key.sym);
    else if (app->overlay.screen != WB_SCREEN_PLAY)
        wb_navigate(app, action);
}
