/* The keys and buttons that play a level's lanes. They do nothing in a level that has none. */
#ifndef WB_VIEWER_PLAY_LANE_INPUT_H
#define WB_VIEWER_PLAY_LANE_INPUT_H

#include "viewer/play/app.h"

/* Whether a person is playing a chart right now. */
bool wb_is_playing_lanes(const wb_app *app);

/* Each returns whether the event is used up, and so is no shortcut. `timestamp` is on SDL's clock. */
bool wb_take_lane_key(wb_app *app, const SDL_KeyboardEvent *event, Uint32 timestamp);
bool wb_take_lane_button(wb_app *app, const SDL_ControllerButtonEvent *event);

/* Forgets which keys are down, for when a new level may give them other lanes. */
void wb_release_lanes(wb_app *app);

/* Gives the overlay the names that this keyboard has on the lanes' keys. */
void wb_name_lane_keys(wb_app *app);

#endif
