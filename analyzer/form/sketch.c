#include "analyzer/form/sketch.h"

#include "analyzer/signal/vector.h"
#include "base/numbers.h"

#define UNBARRED_SECONDS 2.0
#define RANGE_DB 55.0F /* under the loudest cells, all is equally quiet */
#define PITCH_SCALE 11.0F
#define LOWEST_PITCH_BAND 24 /* 54 Hz */

enum { GROUP = WB_SPECTRUM_BANDS / WB_SKETCH_TIMBRES };

WB_VECTORISED static void add_levels(const uint8_t *restrict levels, float floor, float weight,
                                     float *restrict sums) {
    for (size_t band = 0; band < WB_SPECTRUM_BANDS; band++) {
        float level = (float)levels[band] - floor;
        sums[band] += weight * WB_MAX(level, 0.0F);
    }
}

static void add_pitches(const wb_partial_frame *frame, float floor, float weight, float *pitches) {
    const float semitones = 12.0F / WB_BANDS_PER_OCTAVE / (float)WB_PARTIAL_STEPS;
    const float band_0_over_a = 1.506F; /* semitones from 27.5 Hz */
    for (size_t i = 0; i < WB_PARTIALS; i++) {
        wb_partial partial = frame->partials[i];
        float over = (float)partial.level / (float)WB_PARTIAL_STEPS - WB_SPECTRUM_FLOOR_DB -
                     floor * WB_SPECTRUM_STEP_DB;
        if (partial.band > LOWEST_PITCH_BAND * WB_PARTIAL_STEPS && over > 0)
            pitches[(int)((float)partial.band * semitones + band_0_over_a + 0.5F) % 12] +=
                weight * over * over * over;
    }
}

/* Frames count by how much of them lies in the step, so the same music gives the same sketch wherever it
 * falls among the frames. */
static void sketch_step(const wb_features *features, float floor, double start, double end, float *sound) {
    float sums[WB_SPECTRUM_BANDS] = {0}, *pitches = sound + WB_SKETCH_TIMBRES, length = 1e3F;
    double from = start * WB_SLOW_RATE + 0.5, to = end * WB_SLOW_RATE + 0.5;
    for (size_t frame = (size_t)from; (double)frame < to && frame < features->spectrum.count; frame++) {
        float weight = (float)((fmin((double)frame + 1, to) - fmax((double)frame, from)) / (to - from));
        add_levels(features->spectrum.items[frame].levels, floor, weight, sums);
        add_pitches(&features->partials.items[frame], floor, weight, pitches);
    }
    for (size_t band = 0; band < WB_SPECTRUM_BANDS; band++)
        sound[band / GROUP] += sums[band] * (WB_SPECTRUM_STEP_DB / GROUP);
    for (size_t pitch = 0; pitch < WB_SKETCH_PITCHES; pitch++)
        length += pitches[pitch] * pitches[pitch];
    for (size_t pitch = 0; pitch < WB_SKETCH_PITCHES; pitch++)
        pitches[pitch] *= PITCH_SCALE / sqrtf(length);
}

void wb_sketch_bars(const wb_features *features, const wb_analysis *analysis, wb_sketches *sketches) {
    float floor = (float)wb_spectrum_ceiling(&features->spectrum) - RANGE_DB / WB_SPECTRUM_STEP_DB;
    size_t bars = analysis->bars.count,
           count = bars ? bars : (size_t)(analysis->track.duration / UNBARRED_SECONDS);
    for (size_t bar = 0; bar < count; bar++) {
        wb_sketch sketch = {.start = (double)bar * UNBARRED_SECONDS,
                            .end = (double)(bar + 1) * UNBARRED_SECONDS};
        if (bars) {
            sketch.start = analysis->bars.items[bar].start;
            sketch.end = bar + 1 < bars ? analysis->bars.items[bar + 1].start
                                        : sketch.start + analysis->tempo.meter * 60 / analysis->tempo.bpm;
        }
        for (int step = 0; step < WB_SKETCH_STEPS; step++) {
            float *sound = sketch.detail + (size_t)step * WB_SKETCH_SOUND;
            sketch_step(features, floor, wb_mix(sketch.start, sketch.end, (double)step / WB_SKETCH_STEPS),
                        wb_mix(sketch.start, sketch.end, (step + 1.0) / WB_SKETCH_STEPS), sound);
            for (size_t i = 0; i < WB_SKETCH_SOUND; i++)
                sketch.sound[i] += sound[i] / WB_SKETCH_STEPS;
        }
        sketch.silent = wb_analysis_mean_intensity(analysis, sketch.start, sketch.end) < 0.01;
        WB_PUSH(sketches, sketch);
    }
}

WB_VECTORISED float wb_sketch_distance(const float *a, const float *b, size_t count) {
    wb_lanes sums = {0};
    for (size_t i = 0; i < count; i += 8) {
        wb_lanes difference = WB_LANES_AT(a + i) - WB_LANES_AT(b + i);
        sums += difference * difference;
    }
    return (((sums[0] + sums[4]) + (sums[2] + sums[6])) + ((sums[1] + sums[5]) + (sums[3] + sums[7]))) /
           (float)count;
}
