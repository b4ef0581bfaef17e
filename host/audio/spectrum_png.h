/* The spectrogram as a picture. */
#ifndef WB_HOST_AUDIO_SPECTRUM_PNG_H
#define WB_HOST_AUDIO_SPECTRUM_PNG_H

#include "analyzer/spectrum.h"

/* Time runs to the right and low notes are at the bottom. A track of more than `most_width` frames is
 * squeezed to that width. */
bool wb_spectrum_png(const wb_spectrum *spectrum, size_t most_width, wb_buffer *bytes, wb_error *error);

#endif
