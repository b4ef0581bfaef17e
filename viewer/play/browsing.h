/* What a player does in the library: moving through the songs, searching them and queueing them. */
#ifndef WB_VIEWER_PLAY_BROWSING_H
#define WB_VIEWER_PLAY_BROWSING_H

#include "viewer/play/app.h"

/* Does what an action does in the library, and returns false for one that is left to the row of buttons. */
bool wb_browse(wb_app *app, wb_menu_action action);
/* The row is held to those that are shown. */
void wb_select_row(wb_app *app, double row);

void wb_type_in_search(wb_app *app, const char *text);
void wb_erase_in_search(wb_app *app);
/* Of the letters on the screen. */
void wb_press_letter(wb_app *app, int letter);

/* Each of these acts on the selected song, and does nothing if there is none. */
void wb_play_selected(wb_app *app, wb_view view);
void wb_toggle_queued(wb_app *app);
/* Queues the shown songs in a random order, and selects the first. */
void wb_shuffle(wb_app *app);

#endif
