#include "viewer/play/control_input.h"

#include "host/system/process.h"
#include "viewer/play/calibration.h"

/* A stick that is pushed this far takes the steering from the mouse. A drifting one does not. */
#define STICK_TAKEOVER_SHARE 0.3
#define TRIGGER_SHARE 0.25 /* of its travel */

/* Presses that are closer than the first of these are one burst, and one is let run on for the second. */
#define BURST_GAP_SECONDS 0.8
#define LONGEST_RUN_ON_SECONDS 3.0

/* A control is down while any of these is. Each gamepad has a bit, from the last on. */
enum { BOUND_KEY = 1U, SPARE_KEY = 2U, FIRST_GAMEPAD = 4U };

static int current_set(const wb_app *app) {
    return wb_control_set(app->content->level);
}

bool wb_is_playing_lanes(const wb_app *app) {
    return current_set(app) != WB_SHIP_SET && wb_app_is_played(app);
}

bool wb_is_late_press(wb_app *app) {
    double now = wb_now();
    bool is_late = app->overlay.screen == WB_SCREEN_RESULTS &&
                   now < app->last_control_at + BURST_GAP_SECONDS &&
                   now < app->run_ended_at + LONGEST_RUN_ON_SECONDS;
    if (is_late || wb_app_is_played(app))
        app->last_control_at = now;
    return is_late;
}

static double clock_of_event(wb_app *app, Uint32 timestamp) {
    double seconds_ago = (SDL_GetTicks() - timestamp) / 1e3;
    return wb_mixer_time(app->mixer, app->overlay.latency) - seconds_ago;
}

static void update_lane(wb_app *app, int lane, Uint32 timestamp) {
    bool is_down = app->held_inputs[lane] != 0;
    bool has_changed = is_down != app->controls.is_lane_down[lane];
    app->controls.is_lane_down[lane] = is_down;
    if (has_changed && wb_app_is_played(app))
        app->game.kind->press_lane(&app->game, lane, is_down, clock_of_event(app, timestamp));
}

static void update_steering(wb_app *app, Uint32 timestamp) {
    wb_controls *controls = &app->controls;
    int direction = (app->held_inputs[WB_CONTROL_RIGHT] != 0) - (app->held_inputs[WB_CONTROL_LEFT] != 0);
    if (direction == controls->key_direction)
        return;
    if (wb_app_is_played(app) && controls->change_count < WB_MOST_STEERING_CHANGES) {
        controls->changes[controls->change_count] =
            (wb_steering_change){clock_of_event(app, timestamp), controls->key_direction};
        controls->change_count++;
    }
    controls->key_direction = direction;
    controls->pointer_x = NAN; /* the mouse steers again when it next moves */
}

static void set_input(wb_app *app, int control, unsigned bit, bool is_down, Uint32 timestamp) {
    if (is_down)
        app->held_inputs[control] |= bit;
    else
        app->held_inputs[control] &= ~bit;
    if (current_set(app) != WB_SHIP_SET)
        update_lane(app, control, timestamp);
    else if (control != WB_CONTROL_FIRE)
        update_steering(app, timestamp);
    else if (is_down && wb_app_is_played(app))
        app->was_fire_pressed = true;
}

static bool is_letter(SDL_Keycode key) {
    return key >= SDLK_a && key <= SDLK_z;
}

/* A finger that slips off its key must not end a run. In a chart it is among the letters all the time. */
static bool needs_ctrl(const wb_app *app, SDL_Keycode key) {
    if (key == SDLK_q || key == SDLK_COMMA || key == SDLK_PERIOD)
        return wb_app_is_played(app);
    return is_letter(key) && wb_is_playing_lanes(app);
}

static bool shows_running_game(const wb_app *app) {
    return app->overlay.screen == WB_SCREEN_PLAY && wb_is_playable_view(app->options.draw.view);
}

bool wb_take_control_key(wb_app *app, const SDL_KeyboardEvent *event, Uint32 timestamp) {
    const wb_bindings *bindings = &app->menus.settings.bindings;
    bool is_down = event->state == SDL_PRESSED;
    if (is_down && (event->keysym.mod & KMOD_CTRL) != 0)
        return false;

    unsigned bit = BOUND_KEY;
    int control = wb_bound_control(bindings, WB_KEYBOARD, current_set(app), event->keysym.scancode);
    if (control == WB_NO_CONTROL) {
        bit = SPARE_KEY;
        control = wb_spare_control(bindings, current_set(app), event->keysym.scancode);
    }
    SDL_Keycode key = event->keysym.sym;
    if (control == WB_NO_CONTROL)
        return needs_ctrl(app, key);

    if (!event->repeat)
        set_input(app, control, bit, is_down, timestamp);
    if (app->overlay.screen == WB_SCREEN_CALIBRATE) {
        if (is_down && !event->repeat)
            wb_app_tap(app, timestamp);
        return true;
    }
    bool is_late = is_down && !event->repeat && wb_is_late_press(app);
    /* The menus keep their Space and their arrows. */
    return is_late || shows_running_game(app) || is_letter(key);
}

bool wb_take_control_button(wb_app *app, const SDL_ControllerButtonEvent *event, int gamepad) {
    int control =
        wb_bound_control(&app->menus.settings.bindings, WB_GAMEPAD, current_set(app), event->button);
    if (control == WB_NO_CONTROL)
        return false;
    set_input(app, control, FIRST_GAMEPAD << (unsigned)gamepad, event->state == SDL_PRESSED,
              event->timestamp);
    bool is_late = event->state == SDL_PRESSED && wb_is_late_press(app);
    return is_late || shows_running_game(app);
}

void wb_release_controls(wb_app *app) {
    app->controls.key_direction = 0;
    for (int control = 0; control < WB_MOST_LANES; control++) {
        app->held_inputs[control] = 0;
        app->controls.is_lane_down[control] = false;
    }
}

void wb_release_gamepad(wb_app *app, int gamepad) {
    for (int control = 0; control < wb_count_controls(current_set(app)); control++)
        set_input(app, control, FIRST_GAMEPAD << (unsigned)gamepad, false, SDL_GetTicks());
}

void wb_read_controls(wb_app *app) {
    wb_controls *controls = &app->controls;
    bool mouse_fires = (SDL_GetMouseState(NULL, NULL) & SDL_BUTTON_LMASK) != 0;
    bool trigger_fires = wb_gamepads_axis(&app->gamepads, SDL_CONTROLLER_AXIS_TRIGGERRIGHT) > TRIGGER_SHARE;
    controls->fire =
        app->held_inputs[WB_CONTROL_FIRE] != 0 || app->was_fire_pressed || mouse_fires || trigger_fires;
    app->was_fire_pressed = false;
    controls->sensitivity = app->menus.settings.values[WB_SETTING_STEERING] / 100.0;
    controls->stick = wb_gamepads_axis(&app->gamepads, SDL_CONTROLLER_AXIS_LEFTX);
    if (fabs(controls->stick) > STICK_TAKEOVER_SHARE)
        controls->pointer_x = NAN;
}
