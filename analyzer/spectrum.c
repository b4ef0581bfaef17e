#include "analyzer/spectrum.h"

#include <string.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"
#include "host/system/png.h"

#define PICTURE_RANGE_DB 66.0

double wb_band_frequency(double band) {
    return WB_SPECTRUM_LOWEST_HZ * exp2(band / WB_BANDS_PER_OCTAVE);
}

double wb_frequency_band(double frequency) {
    return log2(frequency / WB_SPECTRUM_LOWEST_HZ) * WB_BANDS_PER_OCTAVE;
}

int wb_spectrum_ceiling(const wb_spectrum *spectrum) {
    enum { LOWEST_CEILING = 140 }; /* -50 dB, so that silence stays dark */
    size_t counts[256] = {0}, above = 0;
    WB_EACH (frame, spectrum)
        for (size_t band = 0; band < WB_SPECTRUM_BANDS; band++)
            counts[frame->levels[band]]++;
    int level = 255;
    while (level > LOWEST_CEILING && (above += counts[level]) <= spectrum->count * WB_SPECTRUM_BANDS / 1000)
        level--;
    return level;
}

static void append_word(wb_buffer *bytes, uint32_t word) {
    uint8_t little[] = {(uint8_t)word, (uint8_t)(word >> 8U), (uint8_t)(word >> 16U), (uint8_t)(word >> 24U)};
    wb_append(bytes, little, sizeof little);
}

void wb_spectrum_encode(const wb_spectrum *spectrum, wb_buffer *bytes) {
    enum { HEADER_SIZE = 44 };
    const float scales[] = {WB_SLOW_RATE, (float)WB_SPECTRUM_LOWEST_HZ, WB_BANDS_PER_OCTAVE,
                            WB_SPECTRUM_FLOOR_DB, WB_SPECTRUM_STEP_DB};
    uint32_t words[4 + WB_COUNT(scales)] = {WB_SPECTRUM_VERSION, HEADER_SIZE, (uint32_t)spectrum->count,
                                            WB_SPECTRUM_BANDS};
    memcpy(words + 4, scales, sizeof scales);
    wb_append(bytes, "WBSPECTR", 8);
    for (size_t i = 0; i < WB_COUNT(words); i++)
        append_word(bytes, words[i]);
    wb_append(bytes, spectrum->items, spectrum->count * sizeof *spectrum->items);
}

/* From night blue through magenta and amber to white, brighter all the way. */
static void paint(double share, uint8_t *pixel) {
    static const double ramps[3][6] = {
        {4, 24, 112, 222, 252, 255}, {5, 20, 32, 74, 178, 252}, {14, 86, 140, 104, 62, 228}};
    for (size_t channel = 0; channel < 3; channel++)
        pixel[channel] = (uint8_t)lround(wb_sample_at(ramps[channel], 6, share * 5));
}

bool wb_spectrum_png(const wb_spectrum *spectrum, size_t most_width, wb_buffer *bytes, wb_error *error) {
    size_t width = WB_MAX(1, WB_MIN(spectrum->count, most_width));
    uint8_t colours[256][3], *pixels = WB_NEW(uint8_t, width * WB_SPECTRUM_BANDS * 3);
    int ceiling = wb_spectrum_ceiling(spectrum);
    for (int level = 0; level < 256; level++)
        paint(1 + (level - ceiling) * (double)WB_SPECTRUM_STEP_DB / PICTURE_RANGE_DB, colours[level]);
    for (size_t x = 0; x < width; x++) {
        uint8_t loudest[WB_SPECTRUM_BANDS] = {0};
        for (size_t frame = x * spectrum->count / width; frame < (x + 1) * spectrum->count / width; frame++)
            for (size_t band = 0; band < WB_SPECTRUM_BANDS; band++)
                loudest[band] = WB_MAX(loudest[band], spectrum->items[frame].levels[band]);
        for (size_t band = 0; band < WB_SPECTRUM_BANDS; band++)
            memcpy(pixels + ((WB_SPECTRUM_BANDS - 1 - band) * width + x) * 3, colours[loudest[band]], 3);
    }
    bool ok = wb_encode_png(pixels, width, WB_SPECTRUM_BANDS, bytes, error);
    free(pixels);
    return ok;
}
