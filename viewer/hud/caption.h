/* The title and the artist, which are all that is written over the show. */
#ifndef WB_VIEWER_HUD_CAPTION_H
#define WB_VIEWER_HUD_CAPTION_H

#include "viewer/hud/overlay.h"

/* From 0 to 1, at so many seconds from the start. */
double wb_caption_opacity(wb_caption_mode mode, double seconds);
/* Either text may be empty. */
void wb_draw_caption(wb_canvas *canvas, const char *title, const char *artist, double opacity);

#endif
