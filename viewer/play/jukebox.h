/* Putting songs on: asking for them, acting on what the reloader brings, and playing on to the next. */
#ifndef WB_VIEWER_PLAY_JUKEBOX_H
#define WB_VIEWER_PLAY_JUKEBOX_H

#include "viewer/play/app.h"

/* Loads a song of the library, unless it is on already. */
void wb_app_ask_song(wb_app *app, size_t song, wb_after_load then);
/* The selected song is previewed once the selection has rested. */
void wb_app_schedule_preview(wb_app *app);
/* Starts the game, as soon as what the title screen has asked for is there. */
void wb_app_start_game(wb_app *app);

/* Each returns whether there is such a song. */
bool wb_app_play_next(wb_app *app);
bool wb_app_play_previous(wb_app *app);
/* On the results screen: the next song starts by itself, if the player has lined it up. */
void wb_app_start_countdown(wb_app *app);

/* Call it before every frame. */
void wb_app_run_jukebox(wb_app *app);

#endif
