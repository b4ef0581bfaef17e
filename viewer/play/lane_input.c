#include "viewer/play/lane_input.h"

#include <stdio.h>

#include "viewer/games/keys/layout.h"
#include "viewer/play/shortcuts.h"

enum { NO_LANE = -1, DANCE_LANES = 4 };

/* A lane is down while any of these is. */
enum { HOME_KEY = 1U, ARROW_KEY = 2U, GAMEPAD_BUTTON = 4U };

/* These play four lanes: the arrows as dance games order them, and two buttons for each thumb. */
static const SDL_Scancode arrows[DANCE_LANES] = {SDL_SCANCODE_LEFT, SDL_SCANCODE_DOWN, SDL_SCANCODE_UP,
                                                 SDL_SCANCODE_RIGHT};
static const SDL_GameControllerButton buttons[DANCE_LANES] = {
    SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_CONTROLLER_BUTTON_DPAD_UP, SDL_CONTROLLER_BUTTON_Y,
    SDL_CONTROLLER_BUTTON_B};

static int count_lanes(const wb_app *app) {
    return wb_level_about(app->content->level)->lanes;
}

static bool shows_lanes(const wb_app *app) {
    return count_lanes(app) > 0 && wb_is_game_screen(app->overlay.screen) &&
           wb_is_playable_view(app->options.draw.view);
}

bool wb_is_playing_lanes(const wb_app *app) {
    return shows_lanes(app) && app->overlay.screen == WB_SCREEN_PLAY && wb_playthrough_is_live(&app->game);
}

static void set_lane_button(wb_app *app, int lane, unsigned button, bool is_down, Uint32 timestamp) {
    if (is_down)
        app->lane_buttons[lane] |= button;
    else
        app->lane_buttons[lane] &= ~button;
    bool was_down = app->controls.is_lane_down[lane];
    app->controls.is_lane_down[lane] = app->lane_buttons[lane] != 0;
    if (app->controls.is_lane_down[lane] == was_down || !wb_is_playing_lanes(app))
        return;

    double heard_now = wb_mixer_time(app->mixer, app->overlay.latency);
    double seconds_ago = (SDL_GetTicks() - timestamp) / 1e3;
    app->game.kind->press_lane(&app->game, lane, is_down, heard_now - seconds_ago);
}

static int find_lane(const SDL_Scancode *keys, int lanes, SDL_Scancode key) {
    for (int lane = 0; lane < lanes; lane++)
        if (keys[lane] == key)
            return lane;
    return NO_LANE;
}

static bool is_letter(SDL_Keycode key) {
    return key >= SDLK_a && key <= SDLK_z;
}

bool wb_take_lane_key(wb_app *app, const SDL_KeyboardEvent *event, Uint32 timestamp) {
    int lanes = count_lanes(app);
    bool is_down = event->state == SDL_PRESSED;
    bool is_shortcut = is_down && (event->keysym.mod & KMOD_CTRL) != 0;
    if (lanes == 0 || is_shortcut)
        return false;

    unsigned button = HOME_KEY;
    int lane = find_lane(wb_lane_keys(lanes), lanes, event->keysym.scancode);
    if (lane == NO_LANE && lanes == DANCE_LANES) {
        button = ARROW_KEY;
        lane = find_lane(arrows, lanes, event->keysym.scancode);
    }
    /* A finger that slips off its key must not restart the game, or quit it. */
    if (lane == NO_LANE)
        return is_letter(event->keysym.sym) && wb_is_playing_lanes(app);
    if (event->repeat)
        return true;

    set_lane_button(app, lane, button, is_down, timestamp);
    if (app->overlay.screen == WB_SCREEN_CALIBRATE) {
        if (is_down)
            wb_press_key(app, SDLK_SPACE, timestamp);
        return true;
    }
    /* The menus keep their Space and their arrows. */
    return shows_lanes(app) || is_letter(event->keysym.sym);
}

bool wb_take_lane_button(wb_app *app, const SDL_ControllerButtonEvent *event) {
    if (count_lanes(app) != DANCE_LANES)
        return false;
    for (int lane = 0; lane < DANCE_LANES; lane++) {
        if (event->button == buttons[lane]) {
            set_lane_button(app, lane, GAMEPAD_BUTTON, event->state == SDL_PRESSED, event->timestamp);
            return shows_lanes(app);
        }
    }
    return false;
}

void wb_release_lanes(wb_app *app) {
    for (int lane = 0; lane < WB_MOST_LANES; lane++) {
        app->lane_buttons[lane] = 0;
        app->controls.is_lane_down[lane] = false;
    }
}

void wb_name_lane_keys(wb_app *app) {
    int lanes = count_lanes(app);
    for (int lane = 0; lane < lanes; lane++) {
        const char *name = SDL_GetKeyName(SDL_GetKeyFromScancode(wb_lane_keys(lanes)[lane]));
        snprintf(app->overlay.lane_key_names[lane], WB_KEY_NAME_SIZE, "%s", name);
    }
}
