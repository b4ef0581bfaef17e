#include "analyzer/chunk.h"

#include "analyzer/signal/vector.h"
#include "base/numbers.h"

/* Where the mid and the high band begin. */
#define MID_HZ 200.0
#define HIGH_HZ 2500.0

struct wb_extractor {
    const wb_network *network;
    wb_mel *mel;
    wb_spectrogram *spectrogram;
    int edges[WB_BAND_KINDS + 1]; /* in mel bands */
    float bands[(WB_CHUNK_FRAMES + 2 * WB_FRONT_REACH) * WB_MEL_BANDS];
};

wb_extractor *wb_extractor_create(const wb_network *network) {
    wb_extractor *self = WB_NEW(wb_extractor, 1);
    self->network = network;
    self->mel = wb_mel_create();
    self->spectrogram = wb_spectrogram_create();
    for (int band = 0; band < WB_MEL_BANDS; band++) {
        self->edges[WB_BAND_MID] += wb_mel_frequency(band) < MID_HZ;
        self->edges[WB_BAND_HIGH] += wb_mel_frequency(band) < HIGH_HZ;
    }
    self->edges[WB_BAND_KINDS] = WB_MEL_BANDS;
    return self;
}

void wb_extractor_destroy(wb_extractor *extractor) {
    wb_mel_destroy(extractor->mel);
    wb_spectrogram_destroy(extractor->spectrogram);
    wb_free(extractor);
}

static void sum_by_band(const wb_extractor *self, const float *values, float sums[WB_BAND_KINDS]) {
    for (int kind = 0; kind < WB_BAND_KINDS; kind++) {
        float sum = 0;
        for (int band = self->edges[kind]; band < self->edges[kind + 1]; band++)
            sum += values[band];
        sums[kind] = sum;
    }
}

/* From three frames before an event, which the window has not reached, to the frame after it. */
WB_VECTORISED static void measure_rise(const float *restrict levels, float *restrict rise) {
    for (int band = 0; band < WB_MEL_BANDS; band++) {
        float change = levels[band + WB_MEL_BANDS] - levels[band - 3 * WB_MEL_BANDS];
        rise[band] = WB_MAX(change, 0.0F);
    }
}

WB_VECTORISED static void measure_attacks(const float *samples, size_t count, float *attacks) {
    for (size_t block = 0; block < count; block++, samples += WB_ATTACK_HOP) {
        wb_lanes sums = {0};
        for (size_t i = 0; i < WB_ATTACK_HOP; i += 8) {
            wb_lanes slope = WB_LANES_AT(samples + i) - WB_LANES_AT(samples + i - 1);
            sums += slope * slope;
        }
        attacks[block] =
            ((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]));
    }
}

void wb_extract_chunk(wb_extractor *extractor, wb_chunk *chunk) {
    const float *samples = chunk->samples + WB_CHUNK_MARGIN;
    size_t frames = chunk->frames, wider = frames + 2L * WB_FRONT_REACH;
    float *bands = extractor->bands + (size_t)WB_FRONT_REACH * WB_MEL_BANDS, rise[WB_MEL_BANDS];
    wb_mel_power(extractor->mel, samples - (size_t)WB_FRONT_REACH * WB_FRAME_HOP, wider, extractor->bands);
    for (size_t frame = 0; frame < frames; frame++)
        sum_by_band(extractor, bands + frame * WB_MEL_BANDS, chunk->energy[frame].power);
    wb_mel_compress(extractor->bands, wider * WB_MEL_BANDS, chunk->reference);
    for (size_t frame = 0; frame < frames; frame++) {
        measure_rise(bands + frame * WB_MEL_BANDS, rise);
        sum_by_band(extractor, rise, chunk->energy[frame].rise);
    }
    wb_network_front(extractor->network, bands, frames, chunk->events, chunk->summaries);
    for (size_t frame = 0; frame < frames / 2; frame++)
        wb_spectrogram_frame(extractor->spectrogram, samples + frame * WB_SLOW_HOP, &chunk->spectrum[frame],
                             &chunk->partials[frame]);
    measure_attacks(samples, frames * WB_FRAME_HOP / WB_ATTACK_HOP, chunk->attacks);
}
