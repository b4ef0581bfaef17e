/* The mouse: it steers, seeks on the timeline, and works the menus. */
#ifndef WB_VIEWER_PLAY_MOUSE_INPUT_H
#define WB_VIEWER_PLAY_MOUSE_INPUT_H

#include "viewer/play/app.h"

void wb_handle_mouse_motion(wb_app *app, const SDL_MouseMotionEvent *event);
void wb_handle_mouse_button(wb_app *app, const SDL_MouseButtonEvent *event);
void wb_handle_mouse_wheel(wb_app *app, const SDL_MouseWheelEvent *event);

#endif
