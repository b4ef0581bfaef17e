#include "viewer/play/shortcuts.h"

#include "base/numbers.h"
#include "viewer/play/calibration.h"
#include "viewer/play/feedback.h"
#include "viewer/play/preferences.h"
#include "viewer/play/transport.h"

#define LATENCY_STEP_SECONDS 0.005 /* the help screen says so too */

static const char *on_or_off(bool is_on) {
    return is_on ? "on" : "off";
}

static void toggle_help(wb_app *app) {
    bool is_showing = app->overlay.screen == WB_SCREEN_HELP;
    wb_app_show(app, is_showing ? app->return_screen : WB_SCREEN_HELP);
}

static void toggle_pause(wb_app *app) {
    bool is_paused = app->overlay.screen == WB_SCREEN_PAUSE;
    wb_app_show(app, is_paused ? WB_SCREEN_PLAY : WB_SCREEN_PAUSE);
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

/* A level from a file has the one difficulty. */
static void change_difficulty(wb_app *app, int steps) {
    int current = wb_word_index(wb_level_about(app->content->level)->difficulty, wb_difficulty_names);
    int wanted = current + steps;
    if (wanted >= 0 && wanted < WB_DIFFICULTIES && !app->options.content.level_path)
        wb_reloader_ask_difficulty(app->reloader, wanted);
}

static void change_scroll_speed(wb_app *app, int steps) {
    if (wb_level_about(app->content->level)->lanes == 0)
        return;
    int speed = (int)wb_clamp(app->options.draw.scroll_speed + steps, WB_SLOWEST_SCROLL, WB_FASTEST_SCROLL);
    app->options.draw.scroll_speed = speed;
    wb_error error;
    if (wb_save_scroll_speed(speed, &error))
        wb_app_notice(app, "Scroll speed %d", speed);
    else
        wb_app_notice(app, "Scroll speed %d, not remembered: %.120s", speed, error.message);
}

static void start_game(wb_app *app) {
    wb_app_seek(app, wb_app_start_time(app));
}

static void press_on_any_screen(wb_app *app, SDL_Keycode key) {
    if (key >= SDLK_1 && key < SDLK_1 + WB_VIEWS)
        wb_app_set_view(app, (wb_view)(key - SDLK_1));
    else if (key == SDLK_TAB)
        wb_app_set_view(app, (app->options.draw.view + 1) % WB_VIEWS);
    else if (key == SDLK_F1 || key == SDLK_h)
        toggle_help(app);
    else if (key == SDLK_F2 || key == SDLK_k)
        wb_app_show(app, WB_SCREEN_CALIBRATE);
    else if (key == SDLK_MINUS)
        wb_app_set_latency(app, app->overlay.latency - LATENCY_STEP_SECONDS);
    else if (key == SDLK_EQUALS || key == SDLK_PLUS)
        wb_app_set_latency(app, app->overlay.latency + LATENCY_STEP_SECONDS);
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
        wb_gl_window_toggle_fullscreen(&app->window);
    else if (key == SDLK_t)
        app->overlay.showing_timeline = !app->overlay.showing_timeline;
    else if (key == SDLK_f)
        app->showing_fps = !app->showing_fps;
    else if (key == SDLK_q)
        app->quitting = true;
}

static bool is_pause_key(const wb_app *app, SDL_Keycode key) {
    if (key == SDLK_RETURN)
        return app->overlay.screen == WB_SCREEN_PAUSE;
    if (key == SDLK_SPACE) /* in the other views it fires */
        return !wb_is_playable_view(app->options.draw.view);
    return key == SDLK_ESCAPE || key == SDLK_p;
}

/* It plays, even if the game was paused. */
static void restart(wb_app *app) {
    app->overlay.screen = WB_SCREEN_PLAY;
    start_game(app);
}

static void press_in_game(wb_app *app, SDL_Keycode key) {
    if (is_pause_key(app, key))
        toggle_pause(app);
    else if (key == SDLK_BACKSPACE)
        wb_app_show(app, WB_SCREEN_TITLE);
    else if (key == SDLK_r)
        restart(app);
    else if (key == SDLK_HOME)
        wb_app_seek(app, 0);
    else if (key == SDLK_LEFTBRACKET)
        wb_app_skip_bar(app, WB_SKIP_BACK);
    else if (key == SDLK_RIGHTBRACKET)
        wb_app_skip_bar(app, WB_SKIP_FORWARD);
    else if (key == SDLK_PAGEUP)
        wb_app_skip_section(app, WB_SKIP_BACK);
    else if (key == SDLK_PAGEDOWN)
        wb_app_skip_section(app, WB_SKIP_FORWARD);
    else if (key == SDLK_l)
        wb_app_toggle_loop(app);
}

static void press_on_title(wb_app *app, SDL_Keycode key) {
    if (key == SDLK_RETURN || key == SDLK_SPACE)
        start_game(app);
    else if (key == SDLK_LEFT)
        change_difficulty(app, -1);
    else if (key == SDLK_RIGHT)
        change_difficulty(app, 1);
}

static void press_on_results(wb_app *app, SDL_Keycode key) {
    if (key == SDLK_RETURN)
        start_game(app);
    else if (key == SDLK_ESCAPE)
        wb_app_show(app, WB_SCREEN_TITLE);
}

static void press_on_help(wb_app *app, SDL_Keycode key) {
    if (key == SDLK_ESCAPE || key == SDLK_RETURN)
        wb_app_show(app, app->return_screen);
}

static void press_on_calibration(wb_app *app, SDL_Keycode key, Uint32 timestamp) {
    if (key == SDLK_SPACE || key == SDLK_RETURN) {
        double seconds_ago = (SDL_GetTicks() - timestamp) / 1e3;
        wb_app_tap(app, seconds_ago);
    } else if (key == SDLK_ESCAPE) {
        wb_app_show(app, app->return_screen);
    }
}

void wb_press_key(wb_app *app, SDL_Keycode key, Uint32 timestamp) {
    switch (app->overlay.screen) {
    case WB_SCREEN_PLAY:
    case WB_SCREEN_PAUSE:
        press_in_game(app, key);
        break;
    case WB_SCREEN_TITLE:
        press_on_title(app, key);
        break;
    case WB_SCREEN_RESULTS:
        press_on_results(app, key);
        break;
    case WB_SCREEN_HELP:
        press_on_help(app, key);
        break;
    case WB_SCREEN_CALIBRATE:
        press_on_calibration(app, key, timestamp);
        break;
    }
    press_on_any_screen(app, key);
}
