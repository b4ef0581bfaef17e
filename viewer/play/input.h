/* Each of the window's events, to whatever handles it; and the keyboard and dropped files. */
#ifndef WB_VIEWER_PLAY_INPUT_H
#define WB_VIEWER_PLAY_INPUT_H

#include "viewer/play/app.h"

void wb_handle_event(wb_app *app, const SDL_Event *event);

#endif
