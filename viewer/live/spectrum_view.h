/* The spectrum view of a live input: its last seconds, with the hits and beats that were heard in them. */
#ifndef WB_VIEWER_LIVE_SPECTRUM_VIEW_H
#define WB_VIEWER_LIVE_SPECTRUM_VIEW_H

#include "viewer/hud/spectrum_layout.h"
#include "viewer/live/session.h"

/* The spectrogram ends at the present. */
#define WB_LIVE_SPECTROGRAM_SECONDS 6.0

/* The size is the window's, in pixels. */
wb_spectrum_layout wb_lay_out_live_spectrum(int width, int height);
/* All but the spectrogram itself, which the stage draws. */
void wb_draw_live_spectrum(const wb_live_session *session, const wb_spectrum_layout *layout);

#endif
