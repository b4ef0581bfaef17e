/* What a press of each key does on each screen. Steering and firing are held, not pressed: see
 * control_input.h. */
#ifndef WB_VIEWER_PLAY_SHORTCUTS_H
#define WB_VIEWER_PLAY_SHORTCUTS_H

#include "viewer/play/app.h"

/* `timestamp` is on SDL's clock, and times a tap of the calibration. */
void wb_press_key(wb_app *app, const SDL_KeyboardEvent *event, Uint32 timestamp);

#endif
