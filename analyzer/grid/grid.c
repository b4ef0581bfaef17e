/* The steps, in order: track beats one by one (tracker.c), replace them with exact tempos where those fit
 * (steady.c), obey the designer (impose.c), and count the beats into bars (bars.c). */
#include "analyzer/grid/grid.h"

#include <assert.h>
#include <string.h>

#include "analyzer/grid/bars.h"
#include "analyzer/grid/impose.h"
#include "analyzer/grid/steady.h"
#include "analyzer/grid/tracker.h"
#include "base/numbers.h"
#include "base/statistics.h"

/* The activation that a run of beats must average to count as a pulse. */
#define LEAST_PULSE 0.22
/* A tracker that may bend finds this much confidence in the stresses of speech. */
#define LEAST_TRACKED_CONFIDENCE 0.55
/* Under this the designer is told to check the beats. More warns of more wrong grids, and of
 * more right ones. */
#define DOUBTFUL_CONFIDENCE 0.62

enum {
    FEWEST_BEATS = 4, /* one bar */
    RUN_BEATS = 32,   /* eight bars */
};

static const char no_pulse_warning[] =
    "No pulse was found, so there are no beats and levels follow onsets and peaks. "
    "If it has a tempo, give the BPM.";
static const char doubtful_pulse_warning[] =
    "The pulse is faint, so the beats may be wrong. Listen to them, and give the "
    "BPM or the offset if they are.";

bool wb_is_grid_warning(const char *warning) {
    return strcmp(warning, no_pulse_warning) == 0 || strcmp(warning, doubtful_pulse_warning) == 0;
}

bool wb_check_corrections(const wb_corrections *corrections, double duration, wb_error *error) {
    bool bpm_in_range = corrections->bpm >= WB_LOWEST_BPM && corrections->bpm <= WB_HIGHEST_BPM;
    if (corrections->bpm != 0 && !bpm_in_range)
        return wb_fail(error, "the BPM must be from %g to %g", WB_LOWEST_BPM, WB_HIGHEST_BPM);
    bool meter_in_range = corrections->meter >= WB_SHORTEST_METER && corrections->meter <= WB_LONGEST_METER;
    if (corrections->meter != 0 && !meter_in_range)
        return wb_fail(error, "the meter must be from %d to %d beats", WB_SHORTEST_METER, WB_LONGEST_METER);
    bool offset_in_track = corrections->offset >= 0 && corrections->offset < duration;
    if (corrections->has_offset && !offset_in_track)
        return wb_fail(error,
                       "the offset of %g s is not within the track's %.2f s; give the time of bar 1, beat 1",
                       corrections->offset, duration);
    return true;
}

static bool is_corrected(const wb_corrections *corrections) {
    return corrections->bpm > 0 || corrections->has_offset || corrections->meter;
}

static void trim_to_sound(const wb_pulse *pulse, wb_marks *marks) {
    size_t kept = 0;
    WB_EACH (mark, marks) {
        if (mark->time >= pulse->start - WB_EARLY_BEAT_SECONDS && mark->time < pulse->end) {
            marks->items[kept] = *mark;
            kept++;
        }
    }
    marks->count = kept;
}

/* A pulse may be there for only part of a track, so a window of beats slides along it. The window must hold a
 * pulse at over a quarter of its places. */
static bool has_pulse(const wb_marks *marks) {
    if (marks->count < FEWEST_BEATS)
        return false;
    size_t width = WB_MIN(marks->count, (size_t)RUN_BEATS);
    size_t clear_windows = 0;
    double sum = 0;
    for (size_t i = 0; i < marks->count; i++) {
        double leaving = i >= width ? marks->items[i - width].weight : 0;
        sum += marks->items[i].weight - leaving;
        if (i + 1 >= width && sum >= LEAST_PULSE * (double)width)
            clear_windows++;
    }
    return 4 * clear_windows > marks->count - width;
}

/* How much more the model believes in the beats than in the places between them, in the better
 * three quarters of the track: a break or a quiet intro does not make the tempo less sure. */
static double measure_confidence(const wb_pulse *pulse, const wb_marks *marks) {
    wb_doubles margins = {0};
    for (size_t i = 0; i + 2 < marks->count; i++) {
        const wb_mark *mark = &marks->items[i];
        const wb_mark *next = &marks->items[i + 1];
        double between = wb_pulse_near(pulse, (mark->time + next->time) / 2).beat;
        WB_PUSH(&margins, fmin(mark->weight, next->weight) - between);
    }
    WB_SORT(&margins, wb_compare_doubles);
    size_t first_kept = margins.count / 4;
    double mean = 0;
    for (size_t i = first_kept; i < margins.count; i++)
        mean += margins.items[i] / (double)(margins.count - first_kept);
    WB_CLEAR(&margins);
    return wb_round(sqrt(wb_clamp(mean, 0, 1)), WB_CURVE_STEPS);
}

/* A designer who corrects the grid has said that there is one, however faint. */
static bool is_believable(const wb_pulse *pulse, const wb_marks *marks, const wb_analysis *analysis) {
    if (marks->count < 2 || analysis->tempo.bpm <= 0)
        return false;
    if (analysis->tempo.kind != WB_GRID_TRACKED || is_corrected(&analysis->corrections))
        return true;
    return measure_confidence(pulse, marks) >= LEAST_TRACKED_CONFIDENCE;
}

static void find_marks(const wb_pulse *pulse, wb_marks *marks, wb_analysis *analysis) {
    wb_track_beats(pulse, marks);
    trim_to_sound(pulse, marks);
    if (has_pulse(marks))
        wb_steady_marks(pulse, marks, &analysis->tempo);
    if (!is_believable(pulse, marks, analysis))
        analysis->tempo.kind = WB_GRID_NONE;
}

/* Bar 1 starts at the offset. The bars that were found stand if one of them starts there too. */
static void count_from_offset(const wb_marks *marks, double offset, int meter, bool *is_downbeat) {
    size_t first = WB_FIRST_FROM(marks->items, marks->count, time, offset - WB_ON_OFFSET_SECONDS);
    for (size_t i = 0; i < first; i++)
        is_downbeat[i] = false;
    if (first < marks->count && is_downbeat[first])
        return;
    for (size_t i = first; i < marks->count; i++)
        is_downbeat[i] = (i - first) % (size_t)meter == 0;
}

static void number_beats(const wb_marks *marks, const bool *is_downbeat, wb_analysis *analysis) {
    int pickup_beats = 0;
    while ((size_t)pickup_beats < marks->count && !is_downbeat[pickup_beats])
        pickup_beats++;
    /* A pick-up counts toward the first downbeat, and is never beat 1 itself. */
    wb_beat beat = {.bar = 0, .beat = WB_MAX(analysis->tempo.meter - pickup_beats, 1)};
    for (size_t i = 0; i < marks->count; i++) {
        beat.time = wb_round(fmax(marks->items[i].time, 0), WB_TIME_STEPS);
        beat.confidence = wb_round(fmin(marks->items[i].weight, 1), WB_CURVE_STEPS);
        if (is_downbeat[i]) {
            beat.bar++;
            beat.beat = 1;
            WB_PUSH(&analysis->bars, (wb_bar){.start = beat.time});
        } else {
            beat.beat++;
        }
        WB_PUSH(&analysis->beats, beat);
    }
}

static void count_bars(const wb_pulse *pulse, const wb_marks *marks, wb_analysis *analysis) {
    const wb_corrections *corrections = &analysis->corrections;
    bool *is_downbeat = WB_NEW(bool, marks->count);
    analysis->tempo.meter = wb_find_downbeats(pulse, marks, corrections->meter, is_downbeat);
    if (corrections->has_offset)
        count_from_offset(marks, corrections->offset, analysis->tempo.meter, is_downbeat);
    number_beats(marks, is_downbeat, analysis);
    wb_free(is_downbeat);
}

static void finish_grid(wb_pulse *pulse, wb_marks *marks, wb_analysis *analysis) {
    const wb_corrections *corrections = &analysis->corrections;
    if (corrections->has_offset)
        wb_impose_offset(pulse, corrections->offset, marks, &analysis->tempo);
    trim_to_sound(pulse, marks);
    count_bars(pulse, marks, analysis);
    analysis->tempo.confidence = measure_confidence(pulse, marks);
    if (analysis->tempo.confidence < DOUBTFUL_CONFIDENCE && !is_corrected(corrections))
        WB_PUSH(&analysis->warnings, wb_copy_text(doubtful_pulse_warning));
}

static void leave_without_grid(wb_analysis *analysis) {
    WB_CLEAR(&analysis->tempo.stretches);
    analysis->tempo = (wb_tempo){.kind = WB_GRID_NONE};
    WB_PUSH(&analysis->warnings, wb_copy_text(no_pulse_warning));
}

void wb_fit_grid(const wb_pulse *evidence, wb_analysis *analysis) {
    assert(analysis->beats.count == 0 && analysis->bars.count == 0 && analysis->tempo.stretches.count == 0);
    wb_pulse pulse = *evidence; /* corrections may widen its span of sound */
    wb_marks marks = {0};
    find_marks(&pulse, &marks, analysis);
    if (analysis->corrections.bpm > 0) {
        bool is_silent = pulse.end <= pulse.start;
        if (is_silent) {
            pulse.start = 0;
            pulse.end = analysis->track.duration;
        }
        wb_impose_tempo(&pulse, analysis->corrections.bpm, &marks, &analysis->tempo);
    }
    if (analysis->tempo.kind == WB_GRID_NONE)
        leave_without_grid(analysis);
    else
        finish_grid(&pulse, &marks, analysis);
    WB_CLEAR(&marks);
}
