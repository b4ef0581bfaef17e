/* The keys and buttons that play the game, as the player has bound them. */
#ifndef WB_VIEWER_PLAY_CONTROL_INPUT_H
#define WB_VIEWER_PLAY_CONTROL_INPUT_H

#include "viewer/play/app.h"

/* Each returns whether the event is used up, and so is no shortcut and means nothing to a menu. `timestamp`
 * is on SDL's clock. */
bool wb_take_control_key(wb_app *app, const SDL_KeyboardEvent *event, Uint32 timestamp);
bool wb_take_control_button(wb_app *app, const SDL_ControllerButtonEvent *event, int gamepad);

/* Notes a press of a control, and returns whether it is only the tail of a run that has just ended. A player
 * who is still firing must not press a button of the results. */
bool wb_is_late_press(wb_app *app);

/* Forgets what is down, for when the controls may have other inputs. */
void wb_release_controls(wb_app *app);
/* Lets go of all that one gamepad held. */
void wb_release_gamepad(wb_app *app, int gamepad);

/* Reads the sticks, the triggers and the mouse's button into the app's controls. Call it once for each frame.
 */
void wb_read_controls(wb_app *app);

/* Whether a person is playing a chart right now. */
bool wb_is_playing_lanes(const wb_app *app);

#endif
