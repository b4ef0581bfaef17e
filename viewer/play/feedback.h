/* What the player hears and feels: the track, the metronome, the game's sounds and the gamepad's rumble. */
#ifndef WB_VIEWER_PLAY_FEEDBACK_H
#define WB_VIEWER_PLAY_FEEDBACK_H

#include "viewer/play/app.h"

/* Gives the mixer the track, EQ and clicks that the app's state calls for. */
void wb_app_update_mixer(wb_app *app);

void wb_app_play_sound(wb_app *app, wb_game_sound sound);
/* Sounds the game's events since the last call. */
void wb_app_play_events(wb_app *app);
/* Passes over them in silence. */
void wb_app_skip_events(wb_app *app);

#endif
