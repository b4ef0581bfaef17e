/* The scrolling spectrogram of the spectrum view. No look changes it. */
#ifndef WB_VIEWER_STAGE_SPECTROGRAM_H
#define WB_VIEWER_STAGE_SPECTROGRAM_H

#include "viewer/stage/shot.h"

typedef struct wb_scrolling_spectrogram wb_scrolling_spectrogram;

/* Returns NULL on failure. */
wb_scrolling_spectrogram *wb_scrolling_spectrogram_create(wb_error *error);
/* Accepts NULL. */
void wb_scrolling_spectrogram_destroy(wb_scrolling_spectrogram *spectrogram);
/* Drops what it has read of the music. */
void wb_scrolling_spectrogram_forget(wb_scrolling_spectrogram *spectrogram);

/* Fills the viewport, from `before` seconds ago to `after` seconds ahead. */
void wb_scrolling_spectrogram_draw(wb_scrolling_spectrogram *spectrogram, const wb_shot *shot, double before,
                                   double after);

#endif
