/* The spectrum view: axes and marks around the spectrogram, live bars, and the balance of the mix. */
#ifndef WB_VIEWER_HUD_INSTRUMENT_H
#define WB_VIEWER_HUD_INSTRUMENT_H

#include "viewer/hud/overlay.h"

void wb_draw_instrument(wb_canvas *canvas, const wb_game *game, const wb_overlay *overlay);

#endif
