/* What a press of each key does on each screen. Steering and firing are held, not pressed: see input.h. */
#ifndef WB_VIEWER_PLAY_SHORTCUTS_H
#define WB_VIEWER_PLAY_SHORTCUTS_H

#include "viewer/play/app.h"

/* `timestamp` is that of SDL's event, by which a calibration tap is timed. */
void wb_press_key(wb_app *app, SDL_Keycode key, Uint32 timestamp);

#endif
