#include "analyzer/form/bar_profile.h"

#include "analyzer/signal/vector.h"
#include "base/host.h"
#include "base/numbers.h"

/* Stands in for a bar where there is no grid: four beats at 120 BPM. */
#define UNBARRED_SECONDS 2.0
/* Under the spectrum's ceiling by more than this, all is equally quiet. */
#define RANGE_DB 55.0F
/* A bar whose mean intensity is under this is silent. */
#define SILENT_INTENSITY 0.01

/* The length that a step's vector of pitch classes is scaled to. More favours harmony over timbre. */
#define PITCH_VECTOR_LENGTH 11.0F
/* Added to that vector's squared length, so that a step with hardly any partials is not scaled up. */
#define PITCH_NOISE_FLOOR 1e3F
/* From A at 27.5 Hz to band 0. */
#define BAND_0_SEMITONES 1.506F

enum {
    BANDS_PER_TIMBRE = WB_SPECTRUM_BANDS / WB_PROFILE_TIMBRES,
    LOWEST_PITCH_BAND = 24, /* 54 Hz; down there one bin of the transform spans several semitones */
};

WB_VECTORISED static void add_levels(const uint8_t *restrict levels, float floor_level, float weight,
                                     float *restrict sums) {
    for (size_t band = 0; band < WB_SPECTRUM_BANDS; band++) {
        float level = (float)levels[band] - floor_level;
        sums[band] += weight * WB_MAX(level, 0.0F);
    }
}

/* A partial counts by the cube of its decibels over the floor, so that the strongest lead. */
static void add_pitches(const wb_partial_frame *frame, float floor_level, float weight, float *pitches) {
    const float semitones_per_step = 12.0F / WB_BANDS_PER_OCTAVE / (float)WB_PARTIAL_STEPS;
    for (size_t i = 0; i < WB_PARTIALS; i++) {
        wb_partial partial = frame->partials[i];
        float level_db = (float)partial.level / (float)WB_PARTIAL_STEPS;
        float over_db = level_db - WB_SPECTRUM_FLOOR_DB - floor_level * WB_SPECTRUM_STEP_DB;
        if (partial.band <= LOWEST_PITCH_BAND * WB_PARTIAL_STEPS || over_db <= 0)
            continue;
        int semitone = (int)((float)partial.band * semitones_per_step + BAND_0_SEMITONES + 0.5F);
        pitches[semitone % WB_PROFILE_PITCHES] += weight * over_db * over_db * over_db;
    }
}

static void normalise_pitches(float *pitches) {
    float squared_length = PITCH_NOISE_FLOOR;
    for (size_t pitch = 0; pitch < WB_PROFILE_PITCHES; pitch++)
        squared_length += pitches[pitch] * pitches[pitch];
    for (size_t pitch = 0; pitch < WB_PROFILE_PITCHES; pitch++)
        pitches[pitch] *= PITCH_VECTOR_LENGTH / sqrtf(squared_length);
}

/* Frames count by how much of them lies in the step, so the same music gives the same profile wherever it
 * falls among the frames. `sound` starts zeroed. */
static void profile_step(const wb_features *features, float floor_level, double start, double end,
                         float *sound) {
    float band_sums[WB_SPECTRUM_BANDS] = {0};
    float *pitches = sound + WB_PROFILE_TIMBRES;
    /* On this scale frame i runs from i to i + 1. */
    double from = start * WB_SLOW_RATE + 0.5;
    double to = end * WB_SLOW_RATE + 0.5;
    for (size_t frame = (size_t)from; (double)frame < to && frame < features->spectrum.count; frame++) {
        double overlap = fmin((double)frame + 1, to) - fmax((double)frame, from);
        float weight = (float)(overlap / (to - from));
        add_levels(features->spectrum.items[frame].levels, floor_level, weight, band_sums);
        add_pitches(&features->partials.items[frame], floor_level, weight, pitches);
    }
    for (size_t band = 0; band < WB_SPECTRUM_BANDS; band++)
        sound[band / BANDS_PER_TIMBRE] += band_sums[band] * (WB_SPECTRUM_STEP_DB / BANDS_PER_TIMBRE);
    normalise_pitches(pitches);
}

static void profile_steps(const wb_features *features, float floor_level, wb_bar_profile *profile) {
    for (int step = 0; step < WB_PROFILE_STEPS; step++) {
        double start = wb_mix(profile->start, profile->end, (double)step / WB_PROFILE_STEPS);
        double end = wb_mix(profile->start, profile->end, (step + 1.0) / WB_PROFILE_STEPS);
        float *sound = profile->detail + (size_t)step * WB_PROFILE_SOUND_SIZE;
        profile_step(features, floor_level, start, end, sound);
        for (size_t i = 0; i < WB_PROFILE_SOUND_SIZE; i++)
            profile->sound[i] += sound[i] / WB_PROFILE_STEPS;
    }
}

static void set_times(const wb_analysis *analysis, size_t bar, wb_bar_profile *profile) {
    if (!analysis->bars.count) {
        profile->start = (double)bar * UNBARRED_SECONDS;
        profile->end = (double)(bar + 1) * UNBARRED_SECONDS;
        return;
    }
    profile->start = analysis->bars.items[bar].start;
    if (bar + 1 < analysis->bars.count)
        profile->end = analysis->bars.items[bar + 1].start;
    else
        profile->end = profile->start + analysis->tempo.meter * 60 / analysis->tempo.bpm;
}

typedef struct {
    const wb_features *features;
    const wb_analysis *analysis;
    wb_bar_profile *profiles;
} profile_job;

static void profile_bar(void *context, size_t bar) {
    const profile_job *job = context;
    float floor_level = (float)job->features->ceiling - RANGE_DB / WB_SPECTRUM_STEP_DB;
    wb_bar_profile profile = {0};
    set_times(job->analysis, bar, &profile);
    profile_steps(job->features, floor_level, &profile);
    profile.silent = wb_analysis_mean_intensity(job->analysis, profile.start, profile.end) < SILENT_INTENSITY;
    job->profiles[bar] = profile;
}

void wb_profile_bars(const wb_features *features, const wb_analysis *analysis, int threads,
                     wb_bar_profiles *profiles) {
    size_t count = analysis->bars.count;
    if (count == 0)
        count = (size_t)(analysis->track.duration / UNBARRED_SECONDS);
    WB_RESERVE(profiles, count);
    profiles->count = count;
    profile_job job = {features, analysis, profiles->items};
    wb_host_parallel_for(count, threads, profile_bar, &job);
}

WB_VECTORISED float wb_profile_distance(const float *a, const float *b, size_t count) {
    wb_lanes sums = {0};
    for (size_t i = 0; i < count; i += WB_VECTOR_LANES) {
        wb_lanes difference = WB_LANES_AT(a + i) - WB_LANES_AT(b + i);
        sums += difference * difference;
    }
    return wb_sum_lanes(&sums) / (float)count;
}

/* With several sums in one loop, none waits for its own last addition. */
WB_VECTORISED void wb_detail_distances(const wb_bar_profile *bar,
                                       const wb_bar_profile others[WB_BARS_AT_ONCE],
                                       float distances[WB_BARS_AT_ONCE]) {
    wb_lanes sums[WB_BARS_AT_ONCE] = {0};
    for (size_t i = 0; i < WB_PROFILE_DETAIL_SIZE; i += WB_VECTOR_LANES) {
        for (size_t other = 0; other < WB_BARS_AT_ONCE; other++) {
            wb_lanes difference = WB_LANES_AT(bar->detail + i) - WB_LANES_AT(others[other].detail + i);
            sums[other] += difference * difference;
        }
    }
    for (size_t other = 0; other < WB_BARS_AT_ONCE; other++)
        distances[other] = wb_sum_lanes(&sums[other]) / (float)WB_PROFILE_DETAIL_SIZE;
}
