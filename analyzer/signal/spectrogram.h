/* One frame of the spectrogram, and the partials that stand out in it, from a 93 ms window. */
#ifndef WB_ANALYZER_SIGNAL_SPECTROGRAM_H
#define WB_ANALYZER_SIGNAL_SPECTROGRAM_H

#include "analyzer/spectrum.h"

enum {
    WB_SPECTROGRAM_WINDOW = 4096, /* samples; longer tells low notes apart better, and blurs time more */
    WB_PARTIALS = 12,             /* that are kept of each frame */
};

#define WB_PARTIAL_STEPS 100.0 /* to a band, and to a decibel */

/* A local maximum of the spectrum, interpolated between bins. */
typedef struct {
    int16_t band;  /* in hundredths of a band of the spectrum; 0 marks an empty slot */
    int16_t level; /* in hundredths of a decibel */
} wb_partial;

typedef struct {
    wb_partial partials[WB_PARTIALS];
} wb_partial_frame;

/* One object serves one thread. */
typedef struct wb_spectrogram wb_spectrogram;

wb_spectrogram *wb_spectrogram_create(void);
void wb_spectrogram_destroy(wb_spectrogram *spectrogram);

/* Half a window on each side of `centre` must be readable. */
void wb_spectrogram_frame(wb_spectrogram *spectrogram, const float *centre, wb_spectrum_frame *frame,
                          wb_partial_frame *partials);

#endif
