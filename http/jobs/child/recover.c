#include "http/jobs/child/recover.h"

#include <math.h>

#include "analyzer/beats/pulse.h"
#include "analyzer/form/sections.h"
#include "analyzer/grid/replace.h"
#include "base/json_write.h"
#include "base/numbers.h"

/* Two gaps of a steady grid differ by at most two steps of the rounding of times. */
#define STEADY_TOLERANCE_SECONDS (2.5 / WB_TIME_STEPS)

/* A level writes its beats, tempo and sections as an analysis does, so the analysis's reader checks them. */
static bool read_level_music(const json_t *level, wb_analysis *music, wb_error *error) {
    json_t *json = wb_json_pack("{ss si}", "format", WB_ANALYSIS_FORMAT, "version", WB_ANALYSIS_VERSION);
    static const char *const keys[] = {"track", "tempo", "beats", "sections"};
    for (size_t i = 0; i < WB_COUNT(keys); i++)
        json_object_set(json, keys[i], json_object_get(level, keys[i]));
    bool ok = wb_analysis_from_json(json, music, error);
    json_decref(json);
    return ok;
}

/* The first gap is left out, since a beat just before the audio is moved to its start. */
static bool are_evenly_spaced(const wb_beat_list *beats) {
    const wb_beat *beat = beats->items;
    for (size_t i = 3; i < beats->count; i++) {
        double gap = beat[i].time - beat[i - 1].time;
        if (fabs(gap - (beat[2].time - beat[1].time)) > STEADY_TOLERANCE_SECONDS)
            return false;
    }
    return true;
}

/* A correction either makes the grid steady, or leaves its bends where they were, at most an octave away. */
static void describe_tempo(const wb_tempo *uncorrected, const wb_beat_list *beats, wb_tempo *tempo) {
    tempo->confidence = uncorrected->confidence;
    if (are_evenly_spaced(beats)) {
        tempo->kind = WB_GRID_STEADY;
        WB_PUSH(&tempo->stretches, (wb_tempo_stretch){.start = 0, .bpm = tempo->bpm, .steady = true});
        return;
    }
    tempo->kind = uncorrected->kind == WB_GRID_PIECEWISE ? WB_GRID_PIECEWISE : WB_GRID_TRACKED;
    if (uncorrected->bpm <= 0)
        return;
    double octave_factor = exp2(round(log2(tempo->bpm / uncorrected->bpm)));
    WB_EACH (stretch, &uncorrected->stretches) {
        wb_tempo_stretch scaled = *stretch;
        scaled.bpm *= octave_factor;
        WB_PUSH(&tempo->stretches, scaled);
    }
}

/* Moves the grid and the sections out of `music`. */
static void move_music(wb_analysis *music, const wb_features *features, wb_analysis *analysis) {
    wb_analysis uncorrected = wb_take_grid(analysis);
    wb_analysis grid = wb_take_grid(music);
    analysis->tempo = grid.tempo;
    analysis->beats = grid.beats;
    analysis->bars = grid.bars;
    describe_tempo(&uncorrected.tempo, &analysis->beats, &analysis->tempo);
    wb_analysis_free(&uncorrected);
    const wb_pulse pulse = {.frames = features->pulse.items, .count = features->pulse.count};
    WB_EACH (beat, &analysis->beats)
        beat->confidence = wb_round(wb_pulse_near(&pulse, beat->time).beat, WB_CURVE_STEPS);

    /* This finds the repeats. The sections that come with them give way to the level's, which had no phrases.
     */
    WB_CLEAR(&analysis->sections);
    WB_CLEAR(&analysis->phrases);
    wb_find_sections(features, 1, analysis);
    WB_CLEAR(&analysis->phrases);
    analysis->sections.count = 0;
    WB_EACH (section, &music->sections)
        WB_PUSH(&analysis->sections, *section);
}

bool wb_recover_grid(wb_analysis *analysis, const wb_features *features, const json_t *level,
                     const wb_corrections *corrections, wb_error *error) {
    wb_analysis music;
    if (!read_level_music(level, &music, error))
        return false;
    /* With no tempo, the corrections found no pulse, and so there was none without them. */
    if (music.tempo.bpm > 0)
        move_music(&music, features, analysis);
    analysis->corrections = *corrections;
    wb_analysis_free(&music);
    return true;
}
