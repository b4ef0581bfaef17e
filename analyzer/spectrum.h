/* The spectrogram: 256 log-spaced bands, 50 frames a second, a byte for each level. */
#ifndef WB_ANALYZER_SPECTRUM_H
#define WB_ANALYZER_SPECTRUM_H

#include <stdint.h>

#include "base/text.h"

enum {
    WB_SPECTRUM_BANDS = 256,
    WB_BANDS_PER_OCTAVE = 28,
    WB_SPECTRUM_LEVELS = UINT8_MAX + 1,
    WB_SPECTRUM_VERSION = 1, /* of the binary form */
};

/* Band 0 is centred here and band 255 on 16.5 kHz; 211 bands lie under 5.5 kHz. */
#define WB_SPECTRUM_LOWEST_HZ 30.0
/* Byte 0 is this level or less, where a full-scale sine is 0 dB. */
#define WB_SPECTRUM_FLOOR_DB (-120.0F)
/* From one byte to the next. */
#define WB_SPECTRUM_STEP_DB 0.5F

typedef struct {
    uint8_t levels[WB_SPECTRUM_BANDS];
} wb_spectrum_frame;

typedef WB_LIST(wb_spectrum_frame) wb_spectrum;

/* Bands may be fractional. */
double wb_band_frequency(double band);
double wb_frequency_band(double frequency);

/* The byte that only the loudest thousandth of all cells exceed: the top of a picture's scale. */
int wb_spectrum_ceiling(const wb_spectrum *spectrum, int threads);

/* The same in pieces, so that threads can share the work. */
typedef struct {
    size_t cells[WB_SPECTRUM_LEVELS]; /* that have each level */
} wb_level_counts;

void wb_count_levels(const wb_spectrum_frame *frames, size_t count, wb_level_counts *counts);
int wb_ceiling_of_counts(const wb_level_counts *counts);

/* The binary form of docs/formats.md. */
void wb_spectrum_encode(const wb_spectrum *spectrum, wb_buffer *bytes);
/* The inverse. The frames stay in `bytes`, so the spectrum must not be cleared. */
bool wb_spectrum_view(const wb_buffer *bytes, wb_spectrum *spectrum, wb_error *error);

#endif
