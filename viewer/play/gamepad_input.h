/* What a gamepad does besides playing: it works the menus, and is plugged in and out. */
#ifndef WB_VIEWER_PLAY_GAMEPAD_INPUT_H
#define WB_VIEWER_PLAY_GAMEPAD_INPUT_H

#include "viewer/play/app.h"

void wb_handle_gamepad_button(wb_app *app, const SDL_ControllerButtonEvent *event);
void wb_handle_gamepad_axis(wb_app *app, const SDL_ControllerAxisEvent *event);
void wb_handle_gamepad_device(wb_app *app, const SDL_ControllerDeviceEvent *event);
/* Repeats a direction that is held. Call it before every frame. */
void wb_repeat_gamepad(wb_app *app);

#endif
