/* The library's songs in `play`: where they come from, and what the scanner finds out about them. */
#ifndef WB_VIEWER_PLAY_LIBRARY_H
#define WB_VIEWER_PLAY_LIBRARY_H

#include "viewer/play/app.h"

/* Whether the command line asks for a library, and not for one song. */
bool wb_asks_for_library(const wb_arguments *arguments);
/* Lists the songs that the command line names, or else those of the music folder, or else the sample. Sets
 * the source of the first content, which for a library is the sample. */
bool wb_app_open_library(wb_app *app, wb_arguments *arguments);

/* Adds the songs of a file, folder or playlist that the library lacks. Returns the number of the first that
 * it names, or WB_NO_SONG if it names none. */
size_t wb_app_add_songs(wb_app *app, const char *source, wb_error *error);

/* Goes to the library screen, with the song that is on selected. */
void wb_app_show_library(wb_app *app);
/* Call it before every frame. */
void wb_app_update_library(wb_app *app);

#endif
