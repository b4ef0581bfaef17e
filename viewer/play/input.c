#include "viewer/play/input.h"

#include "base/numbers.h"

#define POINTER_SPAN 0.6 /* of the window's width, for the whole field */
#define LATENCY_STEP 0.005
#define STEP_BACK_SECONDS 0.35 /* this soon after a bar line, "back" means the one before */

static void step_difficulty(wb_app *app, int by) {
    int wanted = wb_word_index(wb_level_about(app->stage->level)->difficulty, wb_difficulty_names) + by;
    if (wanted >= 0 && wanted < WB_DIFFICULTIES && !app->setup.order.level_file)
        wb_reloader_ask_difficulty(app->reloader, wanted);
}

static double stepping_from(const wb_app *app, int by) {
    return app->game.time + (by > 0                                  ? 1e-3
                             : app->overlay.screen == WB_SCREEN_PLAY ? -STEP_BACK_SECONDS
                                                                     : -1e-3);
}

static void step_bar(wb_app *app, int by) {
    const wb_level *level = app->stage->level;
    wb_app_seek(
        app, wb_level_seconds(
                 level, (wb_position){wb_level_position(level, stepping_from(app, by)).bar + (by > 0), 1}));
}

static void step_section(wb_app *app, int by) {
    const wb_level_section *section = wb_level_section_at(app->stage->level, stepping_from(app, by));
    if (section)
        wb_app_seek(app, by > 0 ? section->end : section->start);
}

/* The shortest of the designer's regions here, or else the section. */
static void toggle_loop(wb_app *app) {
    const wb_level *level = app->stage->level;
    const wb_level_section *section = wb_level_section_at(level, app->game.time);
    wb_interval *loop = &app->overlay.loop, chosen = section
                                                         ? (wb_interval){section->start, section->end}
                                                         : (wb_interval){0, wb_level_about(level)->duration};
    const char *name = NULL;
    const wb_level_region *region;
    for (size_t i = 0; (region = wb_level_region_number(level, i)); i++)
        if (region->start <= app->game.time + 1e-3 && app->game.time < region->end &&
            region->end - region->start < (name ? chosen.high - chosen.low : wb_level_about(level)->duration))
            chosen = (wb_interval){region->start, region->end}, name = region->name;
    *loop = loop->high > loop->low ? (wb_interval){0} : chosen;
    wb_app_notice(app, "Loop %s",
                  loop->high <= loop->low ? "off"
                  : name                  ? name
                  : section               ? section->label
                                          : "all");
}

static void press_anywhere(wb_app *app, SDL_Keycode key) {
    static const char *const click_names[] = {"off", "on beats", "on spawns"};
    wb_view *view = &app->setup.look.view;
    if ((key >= SDLK_1 && key <= SDLK_3) || key == SDLK_TAB) {
        *view = key == SDLK_TAB ? (*view + 1) % 3 : (wb_view)(key - SDLK_1);
        wb_app_notice(app, "View: %s", wb_view_names[*view]);
    } else if (key == SDLK_F1 || key == SDLK_h) {
        wb_app_show(app, app->overlay.screen == WB_SCREEN_HELP ? app->returns_to : WB_SCREEN_HELP);
    } else if (key == SDLK_k) {
        wb_app_show(app, WB_SCREEN_CALIBRATE);
    } else if (key == SDLK_MINUS || key == SDLK_EQUALS || key == SDLK_PLUS) {
        wb_app_set_latency(app, app->overlay.latency + (key == SDLK_MINUS ? -LATENCY_STEP : LATENCY_STEP));
    } else if (key == SDLK_o) {
        wb_app_notice(app, "Autopilot %s", (app->autopilot = !app->autopilot) ? "on" : "off");
    } else if (key == SDLK_c) {
        wb_app_notice(app, "Click %s", click_names[app->click = (app->click + 1) % WB_CLICK_MODES]);
        wb_app_tune(app);
    } else if (key == SDLK_e) {
        app->overlay.hearing_eq = !app->overlay.hearing_eq && app->stage->music.analysis.eq.count;
        wb_app_notice(app, "%s",
                      app->overlay.hearing_eq               ? "Hearing the EQ"
                      : app->stage->music.analysis.eq.count ? "Hearing the track"
                                                            : "There is no EQ; give one with --eq");
        wb_app_tune(app);
    } else if (key == SDLK_v) {
        bool changed = !SDL_GL_SetSwapInterval(!app->vsync);
        wb_app_notice(app, "Vsync %s",
                      !changed                     ? "cannot be changed here"
                      : (app->vsync = !app->vsync) ? "on"
                                                   : "off");
    } else if (key == SDLK_F11) {
        SDL_SetWindowFullscreen(app->window.handle,
                                ~SDL_GetWindowFlags(app->window.handle) & SDL_WINDOW_FULLSCREEN
                                    ? SDL_WINDOW_FULLSCREEN_DESKTOP
                                    : 0);
    }
    app->overlay.strip ^= key == SDLK_t, app->showing_fps ^= key == SDLK_f, app->quitting |= key == SDLK_q;
}

static void press_in_game(wb_app *app, SDL_Keycode key) {
    bool paused = app->overlay.screen == WB_SCREEN_PAUSE;
    if (key == SDLK_ESCAPE || key == SDLK_p || (key == SDLK_RETURN && paused) ||
        (key == SDLK_SPACE && app->setup.look.view == WB_VIEW_SPECTRUM))
        wb_app_show(app, paused ? WB_SCREEN_PLAY : WB_SCREEN_PAUSE);
    else if (key == SDLK_BACKSPACE)
        wb_app_show(app, WB_SCREEN_TITLE);
    else if (key == SDLK_r)
        app->overlay.screen = WB_SCREEN_PLAY, wb_app_seek(app, wb_seconds_in(app->stage, app->setup.from, 0));
    else if (key == SDLK_HOME)
        wb_app_seek(app, 0);
    else if (key == SDLK_LEFTBRACKET || key == SDLK_RIGHTBRACKET)
        step_bar(app, key == SDLK_LEFTBRACKET ? -1 : 1);
    else if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN)
        step_section(app, key == SDLK_PAGEUP ? -1 : 1);
    else if (key == SDLK_l)
        toggle_loop(app);
}

static void press(wb_app *app, SDL_Keycode key, Uint32 timestamp) {
    wb_screen screen = app->overlay.screen;
    if (screen == WB_SCREEN_PLAY || screen == WB_SCREEN_PAUSE)
        press_in_game(app, key);
    else if (screen == WB_SCREEN_CALIBRATE && (key == SDLK_SPACE || key == SDLK_RETURN))
        wb_app_tap(app, (SDL_GetTicks() - timestamp) / 1e3);
    else if (screen == WB_SCREEN_HELP || screen == WB_SCREEN_CALIBRATE
                 ? key == SDLK_ESCAPE || key == SDLK_RETURN
                 : screen == WB_SCREEN_RESULTS && key == SDLK_ESCAPE)
        wb_app_show(app, screen == WB_SCREEN_RESULTS ? WB_SCREEN_TITLE : app->returns_to);
    else if (key == SDLK_RETURN || (key == SDLK_SPACE && screen == WB_SCREEN_TITLE))
        wb_app_seek(app, wb_seconds_in(app->stage, app->setup.from, 0));
    else if (screen == WB_SCREEN_TITLE && (key == SDLK_LEFT || key == SDLK_RIGHT))
        step_difficulty(app, key == SDLK_LEFT ? -1 : 1);
    press_anywhere(app, key);
}

static void press_button(wb_app *app, const SDL_ControllerButtonEvent *event) {
    static const SDL_Keycode keys[SDL_CONTROLLER_BUTTON_MAX] = {
        [SDL_CONTROLLER_BUTTON_A] = SDLK_RETURN,       [SDL_CONTROLLER_BUTTON_START] = SDLK_ESCAPE,
        [SDL_CONTROLLER_BUTTON_BACK] = SDLK_BACKSPACE, [SDL_CONTROLLER_BUTTON_Y] = SDLK_TAB,
        [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = SDLK_LEFT, [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = SDLK_RIGHT,
    };
    if (event->button < SDL_CONTROLLER_BUTTON_MAX)
        press(app, keys[event->button], event->timestamp);
}

/* Where a point of the window is along the strip, from 0 to 1; negative if it is not on it. */
static double strip_share(const wb_app *app, int x, int y) {
    int width, height;
    SDL_GetWindowSize(app->window.handle, &width, &height);
    wb_rectangle strip = wb_canvas_pixels(width, height, WB_STRIP_AREA);
    wb_screen screen = app->overlay.screen;
    bool shown =
        screen == WB_SCREEN_PAUSE ||
        (screen == WB_SCREEN_PLAY && (app->overlay.strip || app->setup.look.view == WB_VIEW_SPECTRUM));
    return shown && y >= strip.y - 4 ? wb_clamp((x - strip.x) / strip.width, 0, 1) : -1;
}

static void use_mouse(wb_app *app, int x, int y, bool held, bool clicked) {
    int width;
    SDL_GetWindowSize(app->window.handle, &width, NULL);
    double share = strip_share(app, x, y);
    if (held && share >= 0)
        wb_app_seek(app, share * wb_level_about(app->stage->level)->duration);
    else if (clicked && app->overlay.screen == WB_SCREEN_TITLE)
        press(app, SDLK_RETURN, 0);
    else if (app->overlay.screen == WB_SCREEN_PLAY)
        app->controls.pointer = 0.5 + ((double)x / width - 0.5) / POINTER_SPAN;
}

void wb_handle_event(wb_app *app, const SDL_Event *event) {
    if (event->type == SDL_QUIT) {
        app->quitting = true;
    } else if (event->type == SDL_KEYDOWN &&
               (!event->key.repeat || event->key.keysym.sym == SDLK_LEFTBRACKET ||
                event->key.keysym.sym == SDLK_RIGHTBRACKET)) {
        press(app, event->key.keysym.sym == SDLK_KP_ENTER ? SDLK_RETURN : event->key.keysym.sym,
              event->key.timestamp);
    } else if (event->type == SDL_CONTROLLERBUTTONDOWN) {
        press_button(app, &event->cbutton);
    } else if (event->type == SDL_CONTROLLERDEVICEADDED &&
               (!app->pad || !SDL_GameControllerGetAttached(app->pad))) {
        app->pad = SDL_GameControllerOpen(event->cdevice.which);
    } else if (event->type == SDL_MOUSEMOTION) {
        use_mouse(app, event->motion.x, event->motion.y, event->motion.state & SDL_BUTTON_LMASK, false);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        use_mouse(app, event->button.x, event->button.y, true, true);
    } else if (event->type == SDL_DROPFILE) {
        (wb_has_suffix(event->drop.file, ".json") ? wb_reloader_ask_recipe
                                                  : wb_reloader_ask_track)(app->reloader, event->drop.file);
        wb_app_notice(app, "Listening…");
        SDL_free(event->drop.file);
    }
}

void wb_read_controls(wb_app *app) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    SDL_GameController *pad = app->pad;
    wb_controls *controls = &app->controls;
    bool left = keys[SDL_SCANCODE_LEFT] || keys[SDL_SCANCODE_A] ||
                (pad && SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT));
    bool right = keys[SDL_SCANCODE_RIGHT] || keys[SDL_SCANCODE_D] ||
                 (pad && SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_DPAD_RIGHT));
    controls->keys = right - left;
    controls->axis = pad ? SDL_GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_LEFTX) / 32768.0 : 0;
    controls->fire = keys[SDL_SCANCODE_SPACE] || SDL_GetMouseState(NULL, NULL) & SDL_BUTTON_LMASK ||
                     (pad && (SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_A) ||
                              SDL_GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT) > 8000));
    if (controls->keys || fabs(controls->axis) > 0.3)
        controls->pointer = NAN;
}
