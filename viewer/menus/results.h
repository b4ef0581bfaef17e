/* The results screen: the game's own figures, how they stand to the best, and a strip of the song with the
 * mistakes on it. That strip is row 0, and each weak passage is a spot whose column is its number. */
#ifndef WB_VIEWER_MENUS_RESULTS_H
#define WB_VIEWER_MENUS_RESULTS_H

#include "viewer/menus/state.h"

void wb_draw_results(const wb_menu_picture *picture);

#endif
