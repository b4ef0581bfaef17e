#include "analyzer/chunk.h"

#include <assert.h>

#include "analyzer/signal/vector.h"
#include "base/numbers.h"

/* Where the mid and the high band begin: roughly above kick and bass, and under cymbals. */
#define MID_HZ 200.0
#define HIGH_HZ 2500.0

/* A rise is measured from a frame whose window has not reached the event, to the frame after it. */
enum { RISE_FRAMES_BEFORE = 3, RISE_FRAMES_AFTER = 1, FLUX_FRAMES_BEFORE = 2 };

struct wb_extractor {
    const wb_network *network;
    wb_mel *mel;
    wb_spectrogram *spectrogram;
    int first_mel_band[WB_BAND_KINDS + 1]; /* of each wb_band */
    float mel_frames[(WB_CHUNK_FRAMES + 2 * WB_FRONT_REACH) * WB_MEL_BANDS];
};

static int mel_bands_under(double hz) {
    int count = 0;
    while (count < WB_MEL_BANDS && wb_mel_frequency(count) < hz)
        count++;
    return count;
}

wb_extractor *wb_extractor_create(const wb_network *network) {
    wb_extractor *extractor = WB_NEW(wb_extractor, 1);
    extractor->network = network;
    extractor->mel = wb_mel_create();
    extractor->spectrogram = wb_spectrogram_create();
    extractor->first_mel_band[WB_BAND_LOW] = 0;
    extractor->first_mel_band[WB_BAND_MID] = mel_bands_under(MID_HZ);
    extractor->first_mel_band[WB_BAND_HIGH] = mel_bands_under(HIGH_HZ);
    extractor->first_mel_band[WB_BAND_KINDS] = WB_MEL_BANDS;
    return extractor;
}

void wb_extractor_destroy(wb_extractor *extractor) {
    wb_mel_destroy(extractor->mel);
    wb_spectrogram_destroy(extractor->spectrogram);
    wb_free(extractor);
}

static void sum_by_band(const wb_extractor *extractor, const float *mel_frame, float sums[WB_BAND_KINDS]) {
    for (int band = 0; band < WB_BAND_KINDS; band++) {
        float sum = 0;
        for (int i = extractor->first_mel_band[band]; i < extractor->first_mel_band[band + 1]; i++)
            sum += mel_frame[i];
        sums[band] = sum;
    }
}

WB_VECTORISED static void measure_rise(const float *restrict mel_frame, float *restrict rise) {
    const float *before = mel_frame - RISE_FRAMES_BEFORE * WB_MEL_BANDS;
    const float *after = mel_frame + RISE_FRAMES_AFTER * WB_MEL_BANDS;
    for (int i = 0; i < WB_MEL_BANDS; i++) {
        float change = after[i] - before[i];
        rise[i] = WB_MAX(change, 0.0F);
    }
}

/* SuperFlux (Böck and Widmer 2013): each band's rise over the loudest of itself and its neighbours. */
WB_VECTORISED static float measure_flux(const float *mel_frame) {
    float earlier[WB_MEL_BANDS + 2] = {0};
    memcpy(earlier + 1, mel_frame - FLUX_FRAMES_BEFORE * WB_MEL_BANDS, WB_MEL_BANDS * sizeof *mel_frame);
    float rises[WB_MEL_BANDS];
    for (int i = 0; i < WB_MEL_BANDS; i++) {
        float neighbours = WB_MAX(earlier[i], earlier[i + 2]);
        float rise = mel_frame[i] - WB_MAX(neighbours, earlier[i + 1]);
        rises[i] = WB_MAX(rise, 0.0F);
    }
    wb_lanes sums = {0};
    for (int i = 0; i < WB_MEL_BANDS; i += WB_VECTOR_LANES)
        sums += WB_LANES_AT(rises + i);
    return wb_sum_lanes(&sums);
}

/* A block is summed in whole vectors, so it takes in the first sample of the next. */
WB_VECTORISED static void measure_attacks(const float *samples, size_t block_count, float *attacks) {
    for (size_t block = 0; block < block_count; block++) {
        const float *start = samples + block * WB_ATTACK_HOP;
        wb_lanes sums = {0};
        for (size_t i = 0; i < WB_ATTACK_HOP; i += WB_VECTOR_LANES) {
            wb_lanes slope = WB_LANES_AT(start + i) - WB_LANES_AT(start + i - 1);
            sums += slope * slope;
        }
        attacks[block] = wb_sum_lanes(&sums);
    }
}

/* The energy, and the network's front. Both come from the mel frames, which reach into the margins. */
static void extract_from_mel(wb_extractor *extractor, const float *samples, wb_chunk *chunk) {
    size_t frames_with_margins = chunk->frames + 2 * (size_t)WB_FRONT_REACH;
    const float *first_centre = samples - (size_t)WB_FRONT_REACH * WB_FRAME_HOP;
    const float *own_frames = extractor->mel_frames + (size_t)WB_FRONT_REACH * WB_MEL_BANDS;

    wb_mel_power(extractor->mel, first_centre, frames_with_margins, extractor->mel_frames);
    for (size_t frame = 0; frame < chunk->frames; frame++)
        sum_by_band(extractor, own_frames + frame * WB_MEL_BANDS, chunk->energy[frame].power);

    wb_mel_compress(extractor->mel_frames, frames_with_margins * WB_MEL_BANDS, chunk->reference);
    for (size_t frame = 0; frame < chunk->frames; frame++) {
        float rise[WB_MEL_BANDS];
        measure_rise(own_frames + frame * WB_MEL_BANDS, rise);
        sum_by_band(extractor, rise, chunk->energy[frame].rise);
        chunk->energy[frame].flux = measure_flux(own_frames + frame * WB_MEL_BANDS);
    }
    wb_network_front(extractor->network, own_frames, chunk->frames, chunk->events, chunk->summaries);
}

void wb_extract_chunk(wb_extractor *extractor, wb_chunk *chunk) {
    assert(chunk->frames % 2 == 0 && chunk->frames <= WB_CHUNK_FRAMES);
    const float *samples = chunk->samples + WB_CHUNK_MARGIN;
    extract_from_mel(extractor, samples, chunk);
    for (size_t frame = 0; frame < chunk->frames / 2; frame++)
        wb_spectrogram_frame(extractor->spectrogram, samples + frame * WB_SLOW_HOP, &chunk->spectrum[frame],
                             &chunk->partials[frame]);
    chunk->level_counts = (wb_level_counts){0};
    wb_count_levels(chunk->spectrum, chunk->frames / 2, &chunk->level_counts);
    measure_attacks(samples, chunk->frames * WB_FRAME_HOP / WB_ATTACK_HOP, chunk->attacks);
}
