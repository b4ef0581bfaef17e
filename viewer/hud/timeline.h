/* The whole track along the bottom: sections, intensity, regions, the loop and the playhead. */
#ifndef WB_VIEWER_HUD_TIMELINE_H
#define WB_VIEWER_HUD_TIMELINE_H

#include "viewer/hud/overlay.h"

/* Where it is in the usual frame, which is the one to draw it in. */
wb_rectangle wb_timeline_area(wb_rectangle frame);
/* Its columns alone, in any area. They are brighter up to `time`. */
void wb_draw_intensity(wb_canvas *canvas, wb_rectangle area, const wb_level *level, double time);
void wb_draw_timeline(wb_canvas *canvas, const wb_playthrough *game, const wb_overlay *overlay);

#endif
