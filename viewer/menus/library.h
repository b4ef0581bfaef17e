/* The library screen: a search box, and the songs that it shows. */
#ifndef WB_VIEWER_MENUS_LIBRARY_H
#define WB_VIEWER_MENUS_LIBRARY_H

#include "viewer/menus/state.h"

#define WB_DROP_ADVICE "Drop songs, a folder or an M3U playlist on this window to add them."

/* The rows of its spots. The column of a song's is its row in the catalogue, and of a letter's its number. */
enum { WB_SPOT_SONG, WB_SPOT_SCROLL_BAR, WB_SPOT_SEARCH_BOX, WB_SPOT_LETTER };

/* How many songs are in view at once, in a window of so many pixels. */
size_t wb_count_library_rows(const wb_library_view *library, int width, int height);

/* It sets a frame of its own. */
void wb_draw_library(const wb_menu_picture *picture);

#endif
