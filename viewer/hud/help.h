/* The help screen: two lists of keys, side by side or, in a tall window, one over the other. */
#ifndef WB_VIEWER_HUD_HELP_H
#define WB_VIEWER_HUD_HELP_H

#include "viewer/hud/widgets.h"

enum { WB_MOST_HELP_KEYS = 10 }; /* in a list */

typedef enum { WB_FIRST_HELP_LIST, WB_SECOND_HELP_LIST } wb_help_list;

/* It comes first, and sets a frame on the canvas that holds the screen. */
void wb_draw_help_panel(wb_canvas *canvas, const char *footnote);
void wb_draw_help_list(wb_canvas *canvas, wb_help_list list, const char *heading, const wb_key_hint *hints,
                       wb_colour accent);

#endif
