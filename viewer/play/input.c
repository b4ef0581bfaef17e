#include "viewer/play/input.h"

#include "base/numbers.h"
#include "viewer/hud/mix_panel.h"
#include "viewer/hud/timeline.h"
#include "viewer/play/lane_input.h"
#include "viewer/play/shortcuts.h"

/* The mouse crosses the whole field in this share of the window's width, so that it need not go far. */
#define POINTER_SPAN 0.6
/* A stick that is pushed this far takes the steering from the mouse. A drifting one does not. */
#define STICK_TAKEOVER_SHARE 0.3
#define AXIS_FULL_SCALE 32768.0

enum {
    TRIGGER_THRESHOLD = 8000,   /* about a quarter of its travel */
    TIMELINE_MARGIN_PIXELS = 4, /* a click this far above the timeline still counts */
};

/* Nobody can play a chart in a window that gets no keys. */
static void lose_focus(wb_app *app) {
    app->has_focus = false;
    if (wb_is_playing_lanes(app))
        wb_app_show(app, WB_SCREEN_PAUSE);
}

static void handle_window_event(wb_app *app, const SDL_WindowEvent *event) {
    if (event->event == SDL_WINDOWEVENT_FOCUS_GAINED)
        app->has_focus = true;
    else if (event->event == SDL_WINDOWEVENT_FOCUS_LOST)
        lose_focus(app);
}

static void handle_key(wb_app *app, const SDL_KeyboardEvent *event) {
    Uint32 timestamp = wb_key_timer_take(&app->key_timer, event);
    bool is_down = event->state == SDL_PRESSED;
    /* SDL lifts every key before it says that the focus is lost, and that must not break a hold. */
    if (!is_down && app->has_focus && !SDL_GetKeyboardFocus())
        lose_focus(app);
    if (wb_take_lane_key(app, event, timestamp) || !is_down)
        return;

    SDL_Keycode key = event->keysym.sym;
    bool may_repeat = key == SDLK_LEFTBRACKET || key == SDLK_RIGHTBRACKET || key == SDLK_F3 || key == SDLK_F4;
    if (event->repeat && !may_repeat)
        return;
    if (key == SDLK_KP_ENTER)
        key = SDLK_RETURN;
    wb_press_key(app, key, timestamp);
}

static void handle_gamepad_button(wb_app *app, const SDL_ControllerButtonEvent *event) {
    static const SDL_Keycode keys[SDL_CONTROLLER_BUTTON_MAX] = {
        [SDL_CONTROLLER_BUTTON_A] = SDLK_RETURN,       [SDL_CONTROLLER_BUTTON_START] = SDLK_ESCAPE,
        [SDL_CONTROLLER_BUTTON_BACK] = SDLK_BACKSPACE, [SDL_CONTROLLER_BUTTON_Y] = SDLK_TAB,
        [SDL_CONTROLLER_BUTTON_DPAD_LEFT] = SDLK_LEFT, [SDL_CONTROLLER_BUTTON_DPAD_RIGHT] = SDLK_RIGHT,
    };
    if (wb_take_lane_button(app, event) || event->state != SDL_PRESSED)
        return;
    if (event->button < SDL_CONTROLLER_BUTTON_MAX)
        wb_press_key(app, keys[event->button], event->timestamp);
}

static void handle_new_gamepad(wb_app *app, int device_index) {
    bool has_gamepad = app->gamepad && SDL_GameControllerGetAttached(app->gamepad);
    if (!has_gamepad)
        app->gamepad = SDL_GameControllerOpen(device_index);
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
        app->controls.pointer_x = 0.5 + from_centre / POINTER_SPAN;
    }
}

static void handle_mouse_motion(wb_app *app, const SDL_MouseMotionEvent *event) {
    bool is_dragging = (event->state & SDL_BUTTON_LMASK) != 0;
    point_at(app, event->x, event->y, is_dragging);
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

static void handle_mouse_button(wb_app *app, const SDL_MouseButtonEvent *event) {
    if (app->overlay.screen == WB_SCREEN_TITLE)
        wb_press_key(app, SDLK_RETURN, event->timestamp);
    else if (!play_finding_at(app, event->x, event->y))
        point_at(app, event->x, event->y, true);
}

static void handle_dropped_file(wb_app *app, const char *path) {
    if (wb_look_watcher_take_file(app->look_watcher, path))
        return;
    if (wb_has_suffix(path, ".json"))
        wb_reloader_ask_recipe(app->reloader, path);
    else
        wb_reloader_ask_track(app->reloader, path);
    wb_app_notice(app, "Listening…");
}

void wb_handle_event(wb_app *app, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT:
        app->quitting = true;
        break;
    case SDL_WINDOWEVENT:
        handle_window_event(app, &event->window);
        break;
    case SDL_SYSWMEVENT:
        wb_key_timer_see(&app->key_timer, &event->syswm);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        handle_key(app, &event->key);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        handle_gamepad_button(app, &event->cbutton);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        handle_new_gamepad(app, event->cdevice.which);
        break;
    case SDL_MOUSEMOTION:
        handle_mouse_motion(app, &event->motion);
        break;
    case SDL_MOUSEBUTTONDOWN:
        handle_mouse_button(app, &event->button);
        break;
    case SDL_DROPFILE:
        handle_dropped_file(app, event->drop.file);
        SDL_free(event->drop.file);
        break;
    default:
        break;
    }
}

static bool is_button_held(const wb_app *app, SDL_GameControllerButton button) {
    return app->gamepad && SDL_GameControllerGetButton(app->gamepad, button);
}

static int read_axis(const wb_app *app, SDL_GameControllerAxis axis) {
    if (!app->gamepad)
        return 0;
    return SDL_GameControllerGetAxis(app->gamepad, axis);
}

void wb_read_controls(wb_app *app) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    bool left = keys[SDL_SCANCODE_LEFT] || keys[SDL_SCANCODE_A] ||
                is_button_held(app, SDL_CONTROLLER_BUTTON_DPAD_LEFT);
    bool right = keys[SDL_SCANCODE_RIGHT] || keys[SDL_SCANCODE_D] ||
                 is_button_held(app, SDL_CONTROLLER_BUTTON_DPAD_RIGHT);
    bool mouse_fires = (SDL_GetMouseState(NULL, NULL) & SDL_BUTTON_LMASK) != 0;
    bool gamepad_fires = is_button_held(app, SDL_CONTROLLER_BUTTON_A) ||
                         read_axis(app, SDL_CONTROLLER_AXIS_TRIGGERRIGHT) > TRIGGER_THRESHOLD;

    wb_controls *controls = &app->controls;
    controls->key_direction = right - left;
    controls->stick = read_axis(app, SDL_CONTROLLER_AXIS_LEFTX) / AXIS_FULL_SCALE;
    controls->fire = keys[SDL_SCANCODE_SPACE] || mouse_fires || gamepad_fires;
    /* The mouse steers again when it next moves. */
    if (controls->key_direction != 0 || fabs(controls->stick) > STICK_TAKEOVER_SHARE)
        controls->pointer_x = NAN;
}
