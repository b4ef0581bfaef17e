/* Which keys play the lanes. They go by their place on the keyboard, whatever is printed on them. */
#ifndef WB_VIEWER_GAMES_KEYS_LAYOUT_H
#define WB_VIEWER_GAMES_KEYS_LAYOUT_H

#include <SDL_scancode.h>

#include "viewer/hud/overlay.h"

/* One for each lane, from the left. */
const SDL_Scancode *wb_lane_keys(int lanes);
const char *wb_lane_key_name(const wb_overlay *overlay, int lanes, int lane);

#endif
