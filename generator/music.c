#include "generator/music.h"

#include "base/numbers.h"

#define LEAST_INTENSITY 0.04

wb_grid wb_grid_of(const wb_analysis *analysis, wb_arena *arena) {
    wb_level_beat *beats = wb_must(wb_arena_take(arena, analysis->beats.count, sizeof *beats));
    for (size_t i = 0; i < analysis->beats.count; i++) {
        const wb_beat *beat = &analysis->beats.items[i];
        beats[i] = (wb_level_beat){beat->time, beat->bar, beat->beat};
    }
    return (wb_grid){beats, analysis->beats.count, analysis->tempo.meter ? analysis->tempo.meter : 4};
}

bool wb_is_audible(const wb_analysis *analysis, double time) {
    /* Intensity is smoothed over a second, so the envelopes say where a silence starts and ends. */
    double level = 0;
    for (int band = 0; band < WB_BAND_KINDS; band++) {
        const wb_doubles *envelope = &analysis->envelopes[band];
        level += envelope->count
                     ? wb_sample_at(envelope->items, envelope->count, time * WB_ENVELOPE_RATE + 0.5)
                     : 1;
    }
    return time <= analysis->track.duration && level > 0 &&
           wb_analysis_intensity(analysis, time) >= LEAST_INTENSITY;
}

size_t wb_section_index(const wb_analysis *analysis, double time) {
    size_t after = WB_FIRST_FROM(analysis->sections.items, analysis->sections.count, start, time + 1e-3);
    return WB_MAX(after, 1) - 1;
}

double wb_octaves(double hz) {
    int exponent;
    double mantissa = frexp(hz, &exponent), z = (mantissa - 1) / (mantissa + 1), sum = 0;
    for (int term = 11; term > 0; term -= 2) /* the series of atanh */
        sum = sum * z * z + 1.0 / term;
    return exponent + 2 * z * sum / M_LN2;
}
