#include "generator/select/character.h"

/* Kicks and snares a second. A plain rock beat has about 2.5, and a double bass drum over 5. */
#define BUSIEST_DRUMS 5.0

/* A singer holds a note this long, and seldom leaps by more than a fifth. In a ballad such notes fill this
 * share of the time. An instrument that plays like a voice counts as one. */
#define SHORTEST_SUNG_SECONDS 0.3
#define WIDEST_SUNG_LEAP 7.5
#define FULLEST_TUNE 0.55

/* A swung eighth lies two thirds into its beat, and a straight one halfway. Each is counted within this share
 * of a beat, which keeps them apart from each other and from the last sixteenth. */
#define SWUNG_EIGHTH (2.0 / 3)
#define EIGHTH_REACH 0.06
/* Music with no eighths has no swing, so this share of all the onsets' strength is counted as straight. */
#define STRAIGHT_PRIOR 0.04

#define SLOWEST_BPM 70.0
#define FASTEST_BPM 180.0

#define TRAIT_STEPS 100

static double audible_seconds(const wb_plan *plan) {
    size_t count = 0;
    WB_EACH (intensity, &plan->analysis->intensity)
        count += *intensity >= plan->tuning.moments.least_audible_intensity;
    return fmax((double)count / WB_INTENSITY_RATE, 1);
}

static double drum_hits(const wb_analysis *analysis) {
    double count = 0;
    WB_EACH (onset, &analysis->onsets)
        count += onset->drums[WB_DRUM_KICK] || onset->drums[WB_DRUM_SNARE];
    return count;
}

static double sung_seconds(const wb_melody *melody) {
    double seconds = 0;
    for (size_t i = 1; i < melody->count; i++) {
        const wb_melody_note *note = &melody->items[i];
        if (note->duration >= SHORTEST_SUNG_SECONDS && fabs(note->pitch - note[-1].pitch) <= WIDEST_SUNG_LEAP)
            seconds += note->duration;
    }
    return seconds;
}

static double swing(const wb_plan *plan) {
    if (!wb_grid_has_pulse(&plan->grid))
        return 0;
    double swung = 0;
    double straight = 0;
    WB_EACH (onset, &plan->analysis->onsets) {
        double beats = wb_grid_beats(&plan->grid, onset->time);
        double into_beat = beats - floor(beats);
        if (fabs(into_beat - SWUNG_EIGHTH) < EIGHTH_REACH)
            swung += onset->strength;
        if (fabs(into_beat - 0.5) < EIGHTH_REACH)
            straight += onset->strength;
        straight += STRAIGHT_PRIOR * onset->strength;
    }
    return swung > 0 ? swung / (swung + straight) : 0;
}

void wb_find_character(wb_plan *plan) {
    const wb_analysis *analysis = plan->analysis;
    double seconds = audible_seconds(plan);
    double *traits = plan->character.traits;
    traits[WB_TRAIT_DRUMS] = drum_hits(analysis) / seconds / BUSIEST_DRUMS;
    traits[WB_TRAIT_TUNE] = sung_seconds(&analysis->melody) / seconds / FULLEST_TUNE;
    traits[WB_TRAIT_SWING] = swing(plan);
    traits[WB_TRAIT_TEMPO] = (analysis->tempo.bpm - SLOWEST_BPM) / (FASTEST_BPM - SLOWEST_BPM);
    for (int trait = 0; trait < WB_TRAITS; trait++)
        traits[trait] = wb_round(wb_clamp(traits[trait], 0, 1), TRAIT_STEPS);
    /* No correction of the grid changes the length. */
    plan->character.key = (int)analysis->track.duration;
}
