#include "viewer/play/gamepads.h"

#include <assert.h>
#include <math.h>

#define AXIS_FULL_SCALE 32768.0

enum {
    /* The strengths of the two motors, out of 0xffff. */
    RUMBLE_LOW_STRENGTH = 0xa000,
    RUMBLE_HIGH_STRENGTH = 0x6000,
    RUMBLE_MILLISECONDS = 200,
};

int wb_gamepad_slot(const wb_gamepads *gamepads, SDL_JoystickID id) {
    for (int slot = 0; slot < WB_MOST_GAMEPADS; slot++) {
        SDL_GameController *gamepad = gamepads->slots[slot];
        if (gamepad && SDL_JoystickInstanceID(SDL_GameControllerGetJoystick(gamepad)) == id)
            return slot;
    }
    return WB_NO_GAMEPAD;
}

const char *wb_gamepads_add(wb_gamepads *gamepads, int device_index) {
    if (wb_gamepad_slot(gamepads, SDL_JoystickGetDeviceInstanceID(device_index)) != WB_NO_GAMEPAD)
        return NULL;
    for (int slot = 0; slot < WB_MOST_GAMEPADS; slot++) {
        if (gamepads->slots[slot])
            continue;
        gamepads->slots[slot] = SDL_GameControllerOpen(device_index);
        return gamepads->slots[slot] ? SDL_GameControllerName(gamepads->slots[slot]) : NULL;
    }
    return NULL;
}

void wb_gamepads_remove(wb_gamepads *gamepads, int slot) {
    assert(gamepads->slots[slot]);
    SDL_GameControllerClose(gamepads->slots[slot]);
    gamepads->slots[slot] = NULL;
}

double wb_gamepads_axis(const wb_gamepads *gamepads, SDL_GameControllerAxis axis) {
    double furthest = 0;
    for (int slot = 0; slot < WB_MOST_GAMEPADS; slot++) {
        if (!gamepads->slots[slot])
            continue;
        double push = SDL_GameControllerGetAxis(gamepads->slots[slot], axis) / AXIS_FULL_SCALE;
        if (fabs(push) > fabs(furthest))
            furthest = push;
    }
    return furthest;
}

void wb_gamepads_rumble(const wb_gamepads *gamepads) {
    SDL_GameController *gamepad = gamepads->slots[gamepads->last_used];
    if (gamepad)
        SDL_GameControllerRumble(gamepad, RUMBLE_LOW_STRENGTH, RUMBLE_HIGH_STRENGTH, RUMBLE_MILLISECONDS);
}
