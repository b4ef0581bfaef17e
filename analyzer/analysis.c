#include "analyzer/analysis.h"

#include "base/numbers.h"

const char *const wb_band_names[] = {"low", "mid", "high", NULL};
const char *const wb_drum_names[] = {"kick", "snare", "hat", NULL};

const char *const wb_mix_band_names[] = {"sub", "bass", "low mids", "mids", "high mids", "presence", "air"};
const double wb_mix_band_edges[] = {30, 60, 250, 500, 2000, 4000, 8000, 16000};

void wb_analysis_free(wb_analysis *analysis) {
    WB_CLEAR(&analysis->tempo.stretches);
    WB_CLEAR(&analysis->beats);
    WB_CLEAR(&analysis->bars);
    WB_CLEAR(&analysis->onsets);
    WB_CLEAR(&analysis->peaks);
    WB_CLEAR(&analysis->sections);
    WB_CLEAR(&analysis->intensity);
    for (int band = 0; band < WB_BAND_KINDS; band++)
        WB_CLEAR(&analysis->envelopes[band]);
    wb_texts_free(&analysis->warnings);
}

double wb_analysis_intensity(const wb_analysis *analysis, double time) {
    return wb_sample_at(analysis->intensity.items, analysis->intensity.count, time * WB_INTENSITY_RATE);
}

double wb_analysis_mean_intensity(const wb_analysis *analysis, double start, double end) {
    int count = (int)wb_clamp((end - start) * WB_INTENSITY_RATE + 1, 1, 1e6);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += wb_analysis_intensity(analysis, wb_mix(start, end, (i + 0.5) / count));
    return sum / count;
}
