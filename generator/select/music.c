#include "generator/select/music.h"

#include "base/numbers.h"

enum { USUAL_METER = 4 };

/* A spawn's time is rounded to this, and one on a section's first beat must be inside it. */
#define MILLISECOND 1e-3

wb_grid wb_grid_of(const wb_analysis *analysis, wb_arena *arena) {
    wb_level_beat *beats = WB_TAKE(arena, wb_level_beat, analysis->beats.count);
    for (size_t i = 0; i < analysis->beats.count; i++) {
        const wb_beat *beat = &analysis->beats.items[i];
        beats[i] = (wb_level_beat){beat->time, beat->bar, beat->beat};
    }
    int meter = analysis->tempo.meter ? analysis->tempo.meter : USUAL_METER;
    return (wb_grid){beats, analysis->beats.count, meter};
}

/* Intensity is smoothed over a second, so the envelopes say where a silence starts and ends. They are read
 * half a step late, so that the sound which ends a silence counts. */
static bool is_silent(const wb_analysis *analysis, double time) {
    for (int band = 0; band < WB_BAND_KINDS; band++) {
        const wb_doubles *envelope = &analysis->envelopes[band];
        if (!envelope->count ||
            wb_sample_at(envelope->items, envelope->count, time * WB_ENVELOPE_RATE + 0.5) > 0)
            return false;
    }
    return true;
}

bool wb_is_audible(const wb_analysis *analysis, double time, double least_intensity) {
    return time <= analysis->track.duration && !is_silent(analysis, time) &&
           wb_analysis_intensity(analysis, time) >= least_intensity;
}

size_t wb_section_index(const wb_analysis *analysis, double time) {
    size_t next =
        WB_FIRST_FROM(analysis->sections.items, analysis->sections.count, start, time + MILLISECOND);
    return WB_MAX(next, 1) - 1;
}

/* The C library's log2 differs in its last bit between machines. This uses ln m = 2 atanh((m - 1) / (m + 1)),
 * and the series of atanh up to the 11th power, which is within a millionth of an octave. */
double wb_octaves(double hz) {
    int exponent;
    double mantissa = frexp(hz, &exponent);
    double z = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int power = 11; power > 0; power -= 2)
        sum = sum * z * z + 1.0 / power;
    return exponent + 2 * z * sum / M_LN2;
}
