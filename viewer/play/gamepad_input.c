#include "viewer/play/gamepad_input.h"

#include "host/system/process.h"
#include "viewer/play/browsing.h"
#include "viewer/play/calibration.h"
#include "viewer/play/control_input.h"
#include "viewer/play/jukebox.h"
#include "viewer/play/navigation.h"
#include "viewer/play/rebinding.h"
#include "viewer/play/screens.h"

/* As on a keyboard. */
#define REPEAT_DELAY_SECONDS 0.4
#define REPEAT_SECONDS 0.07

/* In a menu a stick counts as a direction from the first of these pushes, until it is back within the second.
 * The gap keeps it from flickering. */
#define STICK_ON_SHARE 0.6
#define STICK_OFF_SHARE 0.35

#define PAD(name) SDL_CONTROLLER_BUTTON_##name

static wb_menu_action action_of(Uint8 button) {
    static const wb_menu_action actions[PAD(MAX)] = {
        [PAD(DPAD_UP)] = WB_MENU_UP,
        [PAD(DPAD_DOWN)] = WB_MENU_DOWN,
        [PAD(DPAD_LEFT)] = WB_MENU_LEFT,
        [PAD(DPAD_RIGHT)] = WB_MENU_RIGHT,
        [PAD(LEFTSHOULDER)] = WB_MENU_PAGE_UP,
        [PAD(RIGHTSHOULDER)] = WB_MENU_PAGE_DOWN,
        [PAD(A)] = WB_MENU_ACCEPT,
        [PAD(B)] = WB_MENU_BACK,
        [PAD(BACK)] = WB_MENU_BACK,
        [PAD(START)] = WB_MENU_ACCEPT,
    };
    return button < PAD(MAX) ? actions[button] : WB_MENU_NOTHING;
}

static void begin_action(wb_app *app, wb_menu_action action) {
    if (action == WB_MENU_NOTHING || app->overlay.screen == WB_SCREEN_PLAY || app->menus.rebinding.is_waiting)
        return;
    app->repeat.action = action;
    app->repeat.due_at = wb_now() + REPEAT_DELAY_SECONDS;
    wb_navigate(app, action);
}

static void end_action(wb_app *app, wb_menu_action action) {
    if (action == app->repeat.action)
        app->repeat.action = WB_MENU_NOTHING;
}

void wb_repeat_gamepad(wb_app *app) {
    wb_menu_repeat *repeat = &app->repeat;
    if (!wb_may_repeat(app, repeat->action) || wb_now() < repeat->due_at)
        return;
    repeat->due_at = wb_now() + REPEAT_SECONDS;
    wb_navigate(app, repeat->action);
}

/* Returns whether the button is the screen's own, as does the next. Those that would spoil a run do nothing
 * while a person plays. */
static bool press_in_game(wb_app *app, Uint8 button) {
    if (button == PAD(START))
        wb_app_show(app, app->overlay.screen == WB_SCREEN_PAUSE ? WB_SCREEN_PLAY : WB_SCREEN_PAUSE);
    else if (button == PAD(BACK))
        wb_press_button(app, wb_app_is_show(app) ? WB_BUTTON_SONGS : WB_BUTTON_TITLE);
    else if (button == PAD(Y) && wb_app_is_played(app))
        wb_app_set_view(app, app->options.draw.view == WB_VIEW_TUNNEL ? WB_VIEW_FIELD : WB_VIEW_TUNNEL);
    else if (button == PAD(Y))
        wb_app_set_view(app, (app->options.draw.view + 1) % WB_VIEWS);
    else if (button == PAD(X) && !wb_app_is_played(app))
        wb_look_watcher_choose_next(app->look_watcher);
    else if (button == PAD(RIGHTSHOULDER) && !wb_app_is_played(app))
        wb_press_button(app, WB_BUTTON_NEXT_SONG);
    else if (button == PAD(LEFTSHOULDER) && !wb_app_is_played(app))
        wb_app_play_previous(app);
    else
        return false;
    return true;
}

static bool press_in_library(wb_app *app, Uint8 button) {
    bool *shows_letters = &app->menus.library.shows_letters;
    if (button == PAD(Y) || (button == PAD(START) && *shows_letters))
        *shows_letters = !*shows_letters;
    else if (button == PAD(X) && *shows_letters)
        wb_erase_in_search(app);
    else if (button == PAD(X))
        wb_press_button(app, WB_BUTTON_QUEUE);
    else
        return false;
    return true;
}

static void press(wb_app *app, const SDL_ControllerButtonEvent *event) {
    wb_screen screen = app->overlay.screen;
    app->countdown_ends_at = 0;
    if (wb_is_game_screen(screen) && press_in_game(app, event->button))
        return;
    if (screen == WB_SCREEN_LIBRARY && press_in_library(app, event->button))
        return;
    if (screen == WB_SCREEN_CALIBRATE && event->button == PAD(A))
        wb_app_tap(app, event->timestamp);
    else
        begin_action(app, action_of(event->button));
}

static void pick_up(wb_app *app, int gamepad) {
    app->gamepads.last_used = gamepad;
    app->overlay.uses_gamepad = true;
}

void wb_handle_gamepad_button(wb_app *app, const SDL_ControllerButtonEvent *event) {
    int gamepad = wb_gamepad_slot(&app->gamepads, event->which);
    if (gamepad == WB_NO_GAMEPAD)
        return;
    if (event->state != SDL_PRESSED) {
        wb_take_control_button(app, event, gamepad);
        end_action(app, action_of(event->button));
        return;
    }
    pick_up(app, gamepad);
    if (app->menus.rebinding.is_waiting)
        wb_app_rebind(app, WB_GAMEPAD, event->button);
    else if (!wb_take_control_button(app, event, gamepad))
        press(app, event);
}

static wb_menu_action read_stick(const wb_app *app) {
    double right = wb_gamepads_axis(&app->gamepads, SDL_CONTROLLER_AXIS_LEFTX);
    double down = wb_gamepads_axis(&app->gamepads, SDL_CONTROLLER_AXIS_LEFTY);
    double push = fmax(fabs(right), fabs(down));
    if (push < STICK_OFF_SHARE)
        return WB_MENU_NOTHING;
    if (push < STICK_ON_SHARE)
        return app->stick_action;
    if (fabs(right) > fabs(down))
        return right < 0 ? WB_MENU_LEFT : WB_MENU_RIGHT;
    return down < 0 ? WB_MENU_UP : WB_MENU_DOWN;
}

void wb_handle_gamepad_axis(wb_app *app, const SDL_ControllerAxisEvent *event) {
    int gamepad = wb_gamepad_slot(&app->gamepads, event->which);
    wb_menu_action action = read_stick(app);
    if (gamepad == WB_NO_GAMEPAD || action == app->stick_action)
        return;
    end_action(app, app->stick_action);
    app->stick_action = action;
    if (action == WB_MENU_NOTHING)
        return;
    pick_up(app, gamepad);
    if (wb_is_late_press(app))
        return;
    app->countdown_ends_at = 0;
    begin_action(app, action);
}

static void unplug(wb_app *app, int gamepad) {
    bool was_in_hand = app->overlay.uses_gamepad && app->gamepads.last_used == gamepad;
    if (was_in_hand && wb_app_is_played(app))
        wb_app_show(app, WB_SCREEN_PAUSE);
    if (was_in_hand) {
        app->overlay.uses_gamepad = false;
        app->repeat.action = WB_MENU_NOTHING;
        app->stick_action = WB_MENU_NOTHING;
    }
    wb_release_gamepad(app, gamepad);
    wb_gamepads_remove(&app->gamepads, gamepad);
    wb_app_notice(app, "A gamepad was unplugged");
}

void wb_handle_gamepad_device(wb_app *app, const SDL_ControllerDeviceEvent *event) {
    if (event->type == SDL_CONTROLLERDEVICEADDED) {
        const char *name = wb_gamepads_add(&app->gamepads, event->which);
        if (name)
            wb_app_notice(app, "Gamepad: %s", name);
        return;
    }
    int gamepad = wb_gamepad_slot(&app->gamepads, event->which);
    if (gamepad != WB_NO_GAMEPAD)
        unplug(app, gamepad);
}
