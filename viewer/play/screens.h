/* The steps between the screens of `play`, with the game and the sound that go with each. */
#ifndef WB_VIEWER_PLAY_SCREENS_H
#define WB_VIEWER_PLAY_SCREENS_H

#include "viewer/play/app.h"

/* Goes to a base screen. Play goes on from where the game is. The show has no title and no results, and
 * starts again in place of either. */
void wb_app_show(wb_app *app, wb_screen screen);
/* A game that is running is paused first. */
void wb_app_open_page(wb_app *app, wb_screen page);
void wb_app_close_page(wb_app *app);

/* A new game from this time, playing or paused as it was; from a menu it plays. */
void wb_app_seek(wb_app *app, double time);
/* The same, but it always plays. */
void wb_app_play_from(wb_app *app, double time);
void wb_app_restart_preview(wb_app *app);
/* Puts the mixer where the game is, running or not. */
void wb_app_sync_sound(wb_app *app);
void wb_app_set_view(wb_app *app, wb_view view);

/* Takes over content that has just been loaded, and frees the old. */
void wb_app_replace_content(wb_app *app, wb_content *content);
/* Gives up a practice, and brings back the run that it was for. It does nothing if there is none. */
void wb_app_end_practice(wb_app *app);

#endif
