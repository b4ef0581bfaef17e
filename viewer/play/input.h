/* Keyboard, mouse, gamepad and dropped files. */
#ifndef WB_VIEWER_PLAY_INPUT_H
#define WB_VIEWER_PLAY_INPUT_H

#include "viewer/play/app.h"

void wb_handle_event(wb_app *app, const SDL_Event *event);
/* Reads what is being held into the app's controls. */
void wb_read_controls(wb_app *app);

#endif
