/* From a player's keys, stick or mouse to the rules' input. A replay records that input, so nothing here can
 * change how an old one plays. studio/play/controls.js steers in the same way. */
#ifndef WB_VIEWER_GAMES_SHIP_PLAYER_INPUT_H
#define WB_VIEWER_GAMES_SHIP_PLAYER_INPUT_H

#include "rules/ship/world.h"
#include "viewer/game.h"

/* For the step that starts at this clock. `held_steps` counts how long a steering key has been down, and is
 * negative for left. The keys come before the stick, and the stick before the mouse. */
wb_input wb_player_input(const wb_controls *controls, const wb_world *world, double clock, int *held_steps);

#endif
