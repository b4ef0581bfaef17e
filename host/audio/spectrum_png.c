#include "host/audio/spectrum_png.h"

#include <string.h>

#include "base/numbers.h"
#include "host/system/png.h"

/* How far under the spectrum's ceiling the colours reach. More shows quieter sounds, with less contrast. */
#define PICTURE_RANGE_DB 66.0

enum { CHANNELS = 3, COLOUR_STOPS = 6 };

/* From night blue through magenta and amber to white, brighter all the way. */
static void colour_at(double share, uint8_t colour[CHANNELS]) {
    static const double stops[CHANNELS][COLOUR_STOPS] = {
        {4, 24, 112, 222, 252, 255},
        {5, 20, 32, 74, 178, 252},
        {14, 86, 140, 104, 62, 228},
    };
    for (size_t channel = 0; channel < CHANNELS; channel++) {
        double value = wb_sample_at(stops[channel], COLOUR_STOPS, share * (COLOUR_STOPS - 1));
        colour[channel] = (uint8_t)lround(value);
    }
}

/* A column shows the loudest level of each band among its frames, so that squeezing loses no hit. */
static wb_spectrum_frame loudest_levels(const wb_spectrum *spectrum, size_t first, size_t end) {
    wb_spectrum_frame loudest = {0};
    for (size_t frame = first; frame < end; frame++)
        for (size_t band = 0; band < WB_SPECTRUM_BANDS; band++)
            loudest.levels[band] = WB_MAX(loudest.levels[band], spectrum->items[frame].levels[band]);
    return loudest;
}

bool wb_spectrum_png(const wb_spectrum *spectrum, size_t most_width, wb_buffer *bytes, wb_error *error) {
    uint8_t palette[WB_SPECTRUM_LEVELS][CHANNELS];
    int ceiling = wb_spectrum_ceiling(spectrum, 1);
    for (int level = 0; level < WB_SPECTRUM_LEVELS; level++)
        colour_at(1 + (level - ceiling) * (double)WB_SPECTRUM_STEP_DB / PICTURE_RANGE_DB, palette[level]);

    size_t frames = spectrum->count;
    size_t width = WB_MAX(1, WB_MIN(frames, most_width));
    uint8_t *pixels = WB_NEW(uint8_t, width * WB_SPECTRUM_BANDS * CHANNELS);
    for (size_t x = 0; x < width; x++) {
        wb_spectrum_frame column = loudest_levels(spectrum, x * frames / width, (x + 1) * frames / width);
        for (size_t band = 0; band < WB_SPECTRUM_BANDS; band++) {
            size_t y = WB_SPECTRUM_BANDS - 1 - band;
            memcpy(pixels + (y * width + x) * CHANNELS, palette[column.levels[band]], CHANNELS);
        }
    }
    bool encoded = wb_encode_png(pixels, width, WB_SPECTRUM_BANDS, WB_PNG_QUICK, bytes, error);
    wb_free(pixels);
    return encoded;
}
