/* The spectrum view: axes and marks around the spectrogram, live meters, and the balance of the mix. All
 * share one vertical axis of frequency. */
#ifndef WB_VIEWER_HUD_SPECTRUM_VIEW_H
#define WB_VIEWER_HUD_SPECTRUM_VIEW_H

#include "viewer/hud/spectrum_layout.h"

void wb_draw_spectrum_view(wb_canvas *canvas, const wb_spectrum_layout *layout, const wb_playthrough *game,
                           const wb_overlay *overlay);

#endif
