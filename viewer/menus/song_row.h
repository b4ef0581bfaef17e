/* One song in the library: its place in the queue, title, artist, shape, length, tempo and best grades. */
#ifndef WB_VIEWER_MENUS_SONG_ROW_H
#define WB_VIEWER_MENUS_SONG_ROW_H

#include "viewer/menus/state.h"

#define WB_SONG_ROW_HEIGHT 70.0

/* Over the first row. */
void wb_draw_column_names(const wb_menu_picture *picture, wb_rectangle row);
void wb_draw_song_row(const wb_menu_picture *picture, wb_rectangle row, size_t song, bool is_selected);

#endif
