/* The spectrum of a live input's last moment, on the bands and the scale of a track's. */
#ifndef WB_VIEWER_LIVE_SPECTRUM_H
#define WB_VIEWER_LIVE_SPECTRUM_H

#include "analyzer/signal/spectrogram.h"

enum {
    WB_LIVE_SPECTRUM_SAMPLES = WB_SPECTROGRAM_WINDOW * 5 / 8,
    WB_LIVE_CEILING = 222, /* -9 dB, which is about that of a track at the level that the gain aims for */
};

typedef struct {
    wb_spectrum_frame spectrum;
    uint8_t relief[WB_SPECTRUM_BANDS]; /* as a wb_music_moment's, up to UINT8_MAX */
} wb_live_bands;

typedef struct wb_live_spectrum wb_live_spectrum;

wb_live_spectrum *wb_live_spectrum_create(void);
void wb_live_spectrum_destroy(wb_live_spectrum *spectrum);

/* Takes the next frame: the newest WB_LIVE_SPECTRUM_SAMPLES, and the gain that they are to have. What is loud
 * for each band is learnt only while something is being played. */
void wb_live_spectrum_step(wb_live_spectrum *spectrum, const float *samples, double gain_db, bool is_playing,
                           wb_live_bands *bands);

#endif
