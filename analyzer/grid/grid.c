/* The steps, in order: track beats one by one and replace them with exact tempos where those fit (beats/),
 * obey the tag and the designer, count the beats into bars (bars/), weigh the doubts, and make the designer's
 * changes. */
#include "analyzer/grid/grid.h"

#include <assert.h>

#include "analyzer/bars/bars.h"
#include "analyzer/beats/impose.h"
#include "analyzer/beats/presence.h"
#include "analyzer/beats/steady.h"
#include "analyzer/beats/stretches.h"
#include "analyzer/beats/tracker.h"
#include "analyzer/corrections.h"
#include "analyzer/grid/changes.h"
#include "analyzer/grid/doubts.h"
#include "analyzer/grid/loop.h"
#include "analyzer/grid/warnings.h"
#include "base/numbers.h"

/* A tag is often a whole number, so it agrees with a tempo that is within this share of it. */
#define TAG_TOLERANCE 0.02
/* What a tempo that was worked out is reported to, as steps to one BPM. */
#define REPORTED_BPM_STEPS 1e3

/* A grid while it is being fitted. */
typedef struct {
    wb_pulse pulse; /* corrections may widen its span of sound */
    const wb_corrections *corrections;
    wb_marks *heard; /* as wb_fit_grid takes it */
    wb_marks marks;
    wb_bar_rules rules;
    wb_analysis *analysis;
} grid_fit;

static void track_marks(const wb_pulse *pulse, wb_marks *marks) {
    wb_track_beats(pulse, marks);
    wb_trim_marks(marks, pulse->start, pulse->end);
    if (wb_may_have_pulse(marks))
        wb_steady_marks(pulse, marks);
    else
        marks->count = 0;
}

static void hear_marks(grid_fit *fit) {
    const wb_corrections *corrections = fit->corrections;
    if (!fit->heard) {
        track_marks(&fit->pulse, &fit->marks);
    } else {
        if (!fit->heard->count)
            track_marks(&fit->pulse, fit->heard);
        WB_EACH (mark, fit->heard)
            WB_PUSH(&fit->marks, *mark);
    }
    /* A designer who corrects the grid has said that there is one, however faint. */
    if (!wb_corrects_whole_grid(corrections) && !wb_has_pulse(&fit->pulse, &fit->marks))
        fit->marks.count = 0;
}

/* A tag only chooses among the heard tempo, its half and its double, since many tags are a program's guess.
 */
static void obey_tag(grid_fit *fit) {
    double tagged_bpm = fit->analysis->track.tags.bpm;
    if (tagged_bpm <= 0 || fit->marks.count < 2)
        return;
    double ratio = tagged_bpm / wb_main_bpm(&fit->marks);
    double factor = exp2(round(log2(ratio)));
    if (factor < 0.5 || factor > 2 || fabs(ratio / factor - 1) > TAG_TOLERANCE)
        return;
    if (factor != 1)
        wb_change_octave(&fit->pulse, factor, &fit->marks);
    fit->rules.keeps_tempo = true;
}

static void impose_tempo(grid_fit *fit, double bpm) {
    bool is_silent = fit->pulse.end <= fit->pulse.start;
    if (is_silent) {
        fit->pulse.start = 0;
        fit->pulse.end = fit->analysis->track.duration;
    }
    wb_impose_tempo(&fit->pulse, bpm, &fit->marks);
    fit->rules.keeps_tempo = true;
}

/* Bar 1 starts at the offset. The bars that were found stand if one of them starts there too. */
static void count_from_offset(wb_marks *marks, double offset, int meter) {
    size_t first = WB_FIRST_FROM(marks->items, marks->count, time, offset - WB_ON_OFFSET_SECONDS);
    if (first == marks->count || !marks->items[first].is_downbeat)
        wb_count_from_mark(marks, first, meter);
    for (size_t i = 0; i < first; i++)
        marks->items[i].is_downbeat = false;
}

static void count_bars(grid_fit *fit) {
    const wb_corrections *corrections = fit->corrections;
    wb_tempo *tempo = &fit->analysis->tempo;
    if (corrections->has_offset && fit->marks.count)
        wb_impose_offset(&fit->pulse, corrections->offset, &fit->marks);
    wb_trim_marks(&fit->marks, fit->pulse.start, fit->pulse.end);
    if (!fit->marks.count)
        return;
    tempo->confidence = 1;
    wb_doubt_pulse(&fit->pulse, &fit->marks, tempo);
    fit->rules.meter = corrections->meter;
    fit->rules.keeps_phase = corrections->has_offset;
    fit->rules.compound = wb_is_compound(fit->pulse.onsets, &fit->marks);
    wb_count_bars(&fit->pulse, &fit->rules, &fit->marks, tempo);
    wb_trim_marks(&fit->marks, fit->pulse.start, fit->pulse.end);
    if (corrections->has_offset)
        count_from_offset(&fit->marks, corrections->offset, tempo->meter);
}

static void number_beats(const wb_marks *marks, wb_analysis *analysis) {
    int pickup_beats = 0;
    while ((size_t)pickup_beats < marks->count && !marks->items[pickup_beats].is_downbeat)
        pickup_beats++;
    /* A pick-up counts toward the first downbeat, and is never beat 1 itself. */
    wb_beat beat = {.bar = 0, .beat = WB_MAX(analysis->tempo.meter - pickup_beats, 1)};
    WB_EACH (mark, marks) {
        beat.time = wb_round(fmax(mark->time, 0), WB_TIME_STEPS);
        beat.confidence = wb_round(fmin(mark->weight, 1), WB_CURVE_STEPS);
        if (mark->is_downbeat) {
            beat.bar++;
            beat.beat = 1;
            WB_PUSH(&analysis->bars, (wb_bar){.start = beat.time});
        } else {
            beat.beat++;
        }
        WB_PUSH(&analysis->beats, beat);
    }
}

/* Makes the changes from `first_change` on, and turns the marks into the analysis's grid. */
static void finish_grid(grid_fit *fit, size_t first_change) {
    wb_analysis *analysis = fit->analysis;
    const wb_corrections *corrections = fit->corrections;
    wb_tempo *tempo = &analysis->tempo;
    wb_make_changes(&fit->pulse, corrections, first_change, &fit->marks, analysis);
    if (!fit->marks.count) {
        wb_tempo_free(tempo);
    } else {
        wb_describe_stretches(&fit->marks, tempo);
        if (corrections->bpm > 0 && !corrections->change_count && !corrections->loop)
            tempo->bpm = corrections->bpm;
        else if (corrections->loop)
            tempo->bpm = wb_round(tempo->bpm, REPORTED_BPM_STEPS);
        tempo->compound =
            tempo->meter <= WB_LONGEST_COMPOUND_METER && wb_is_compound(fit->pulse.onsets, &fit->marks);
        number_beats(&fit->marks, analysis);
    }
    wb_warn_of_grid(analysis);
    WB_CLEAR(&fit->marks);
}

static void fit_whole_grid(grid_fit *fit) {
    hear_marks(fit);
    if (fit->corrections->bpm > 0)
        impose_tempo(fit, fit->corrections->bpm);
    else
        obey_tag(fit);
    if (fit->pulse.lap_seconds > 0)
        fit->rules.loop_beats = wb_fit_tempo_to_loop(&fit->pulse, &fit->marks);
    count_bars(fit);
}

static void fit_loop(grid_fit *fit) {
    const wb_pulse once = fit->pulse;
    wb_laps laps = wb_unroll_loop(&once, fit->analysis->track.duration);
    fit->pulse = wb_pulse_of_laps(&laps);
    fit_whole_grid(fit);
    wb_take_one_lap(&laps, &fit->marks, &fit->analysis->tempo);
    if (fit->rules.loop_beats && !fit->corrections->has_offset)
        wb_undo_stretching(&laps, fit->corrections->bpm, &fit->marks);
    wb_laps_free(&laps);
    fit->pulse = once;
}

static grid_fit start_fit(const wb_pulse *pulse, wb_analysis *analysis) {
    assert(analysis->beats.count == 0 && analysis->bars.count == 0 && analysis->tempo.stretches.count == 0);
    return (grid_fit){.pulse = *pulse, .corrections = &analysis->corrections, .analysis = analysis};
}

void wb_fit_grid(const wb_pulse *pulse, wb_marks *heard, wb_analysis *analysis) {
    grid_fit fit = start_fit(pulse, analysis);
    fit.heard = analysis->corrections.loop ? NULL : heard;
    if (analysis->corrections.loop)
        fit_loop(&fit);
    else
        fit_whole_grid(&fit);
    wb_weigh_doubts(analysis);
    finish_grid(&fit, 0);
}

void wb_correct_grid(const wb_pulse *pulse, const wb_analysis *old, wb_analysis *analysis) {
    grid_fit fit = start_fit(pulse, analysis);
    /* A beat on a loop's end is its first. */
    if (analysis->corrections.loop) {
        fit.pulse.start = 0;
        fit.pulse.end = analysis->track.duration - WB_EARLY_BEAT_SECONDS;
    }
    wb_marks_from_analysis(old, &fit.marks);
    if (wb_same_whole_grid(&old->corrections, &analysis->corrections)) {
        analysis->tempo.meter = old->tempo.meter;
        analysis->tempo.confidence = old->tempo.confidence;
        WB_EACH (doubt, &old->tempo.doubts)
            WB_PUSH(&analysis->tempo.doubts, *doubt);
        finish_grid(&fit, old->corrections.change_count);
        return;
    }
    fit.rules.usual_meter = old->tempo.meter >= WB_SHORTEST_METER ? old->tempo.meter : 0;
    if (analysis->corrections.bpm > 0)
        impose_tempo(&fit, analysis->corrections.bpm);
    else if (old->tempo.kind == WB_GRID_STEADY && old->tempo.bpm >= WB_LOWEST_BPM)
        impose_tempo(&fit, old->tempo.bpm);
    count_bars(&fit);
    wb_carry_doubts(&old->tempo, &analysis->tempo);
    wb_weigh_doubts(analysis);
    finish_grid(&fit, 0);
}
