/* The gamepads that are plugged in. All of them work at once, so a player may pick up any. */
#ifndef WB_VIEWER_PLAY_GAMEPADS_H
#define WB_VIEWER_PLAY_GAMEPADS_H

#include <SDL.h>

enum { WB_MOST_GAMEPADS = 8, WB_NO_GAMEPAD = -1 };

/* Zeroed, it has none. A gamepad keeps its slot until it is unplugged. */
typedef struct {
    SDL_GameController *slots[WB_MOST_GAMEPADS];
    int last_used; /* its slot */
} wb_gamepads;

/* Returns its name, or NULL if it is open already or cannot be opened. */
const char *wb_gamepads_add(wb_gamepads *gamepads, int device_index);
void wb_gamepads_remove(wb_gamepads *gamepads, int slot);
/* The slot of the one that an event came from, or WB_NO_GAMEPAD. */
int wb_gamepad_slot(const wb_gamepads *gamepads, SDL_JoystickID id);

/* From -1 to 1, of whichever has it pushed furthest. */
double wb_gamepads_axis(const wb_gamepads *gamepads, SDL_GameControllerAxis axis);
/* Shakes the one that was last used. */
void wb_gamepads_rumble(const wb_gamepads *gamepads);

#endif
