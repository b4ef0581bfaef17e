/* What the parts of the HUD share: its state, its layout and its colours. */
#ifndef WB_VIEWER_HUD_OVERLAY_H
#define WB_VIEWER_HUD_OVERLAY_H

#include "viewer/draw/canvas.h"
#include "viewer/draw/frame.h"

enum { WB_CALIBRATION_TAPS = 12 };

typedef struct {
    wb_screen screen;
    bool strip, hearing_eq, interactive;
    wb_interval loop;    /* empty if nothing loops */
    const char *notice;  /* brief; may be NULL */
    const char *problem; /* stays until it is mended; may be NULL */
    double fps;          /* 0 to hide it */
    double latency;
    double taps[WB_CALIBRATION_TAPS]; /* how late each was */
    int tap_count;
} wb_overlay;

/* Where things are on the canvas. */
#define WB_STRIP_AREA ((wb_rectangle){60, 1012, 1800, 44})
#define WB_SPECTROGRAM_AREA ((wb_rectangle){128, 168, 1140, 816})
#define WB_SPECTROGRAM_BEFORE 5.0
#define WB_SPECTROGRAM_AFTER 3.0

static inline wb_colour wb_white(double alpha) {
    return (wb_colour){0.93F, 0.96F, 1, (float)alpha};
}

static inline wb_colour wb_ink(double alpha) {
    return (wb_colour){0.015F, 0.02F, 0.05F, (float)alpha};
}

#define WB_GOLD ((wb_colour){1, 0.8F, 0.3F, 1})

/* A colour of the scene, as it should look on the canvas. */
wb_colour wb_shown(wb_colour linear, double alpha);

/* With thousands set apart. */
const char *wb_score_text(long long score, char text[32]);

#endif
