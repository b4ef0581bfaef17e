#include "analyzer/analysis.h"

#include "base/numbers.h"
#include <strings.h>

/* Bounds the work of one mean, whatever times it is asked for. */
#define MOST_MEAN_POINTS 1e6

const char *const wb_grid_kind_names[] = {"none", "steady", "piecewise", "tracked", NULL};
const char *const wb_doubt_subject_names[] = {"beats", "bars", NULL};
const char *const wb_section_role_names[] = {"intro", "build", "drop", "break", "outro", NULL};
const char *const wb_band_names[] = {"low", "mid", "high", NULL};
const char *const wb_drum_names[] = {"kick", "snare", "hat", NULL};

const char *const wb_mix_band_names[] = {"sub", "bass", "low mids", "mids", "high mids", "presence", "air"};
const double wb_mix_band_edges[] = {30, 60, 250, 500, 2000, 4000, 8000, 16000};

void wb_tempo_free(wb_tempo *tempo) {
    WB_CLEAR(&tempo->stretches);
    WB_CLEAR(&tempo->doubts);
    *tempo = (wb_tempo){.kind = WB_GRID_NONE};
}

void wb_analysis_free(wb_analysis *analysis) {
    wb_tempo_free(&analysis->tempo);
    WB_CLEAR(&analysis->beats);
    WB_CLEAR(&analysis->bars);
    WB_CLEAR(&analysis->onsets);
    WB_CLEAR(&analysis->peaks);
    WB_CLEAR(&analysis->melody);
    WB_CLEAR(&analysis->sections);
    WB_CLEAR(&analysis->phrases);
    WB_CLEAR(&analysis->intensity);
    for (int band = 0; band < WB_BAND_KINDS; band++)
        WB_CLEAR(&analysis->envelopes[band]);
    wb_texts_free(&analysis->warnings);
}

double wb_analysis_intensity(const wb_analysis *analysis, double time) {
    return wb_sample_at(analysis->intensity.items, analysis->intensity.count, time * WB_INTENSITY_RATE);
}

double wb_analysis_mean_intensity(const wb_analysis *analysis, double start, double end) {
    int count = (int)wb_clamp((end - start) * WB_INTENSITY_RATE + 1, 1, MOST_MEAN_POINTS);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += wb_analysis_intensity(analysis, wb_mix(start, end, (i + 0.5) / count));
    return sum / count;
}

size_t wb_first_onset_from(const wb_onset_list *onsets, double time) {
    return WB_FIRST_FROM(onsets->items, onsets->count, time, time);
}

double wb_snap_to_onset(const wb_onset_list *onsets, double time, double reach) {
    double best_time = time;
    double best_distance = reach;
    size_t first = wb_first_onset_from(onsets, time - reach);
    for (size_t i = first; i < onsets->count && onsets->items[i].time < time + reach; i++) {
        double distance = fabs(onsets->items[i].time - time);
        if (distance < best_distance) {
            best_time = onsets->items[i].time;
            best_distance = distance;
        }
    }
    return best_time;
}

bool wb_section_is_called(const wb_section *section, const char *name) {
    bool is_its_role = section->has_role && strcasecmp(wb_section_role_names[section->role], name) == 0;
    return is_its_role || strcasecmp(section->label, name) == 0;
}
