/* Dynamic programming over (old beat, shift). A beat goes on at the shift of the one before, or pays for a
 * splice to follow any earlier beat whose music ends before its own starts in the new mix. */
#include "generator/edit/splices.h"

#include "generator/edit/shifts.h"

/* Two analyses of one sound agree on its time to this much, and on a tone's pitch to half a semitone. */
#define SAME_ONSET_SECONDS 0.02
#define SAME_TONE_SECONDS 0.06
#define SAME_TONE_RATIO 1.03
/* Tones tell one bar of a song from another, where its drums are the same throughout. */
#define TONE_WEIGHT 1.0
/* Seconds with nothing in either mix count as this much strength, of which this share agrees. */
#define PRIOR_STRENGTH 0.3
#define PRIOR_AGREEMENT 0.6

/* A beat that agrees no better than this is as well left out. A splice costs about a perfect bar, and less on
 * a bar line, which settles where it is in music that repeats. */
#define BREAK_EVEN_AGREEMENT 0.45
#define SPLICE_COST 2.0
#define BAR_LINE_DISCOUNT 0.4

/* A beat's sounds may come this early. */
#define EARLY_SECONDS 0.05
/* Beats on the two sides of a splice that cuts through one may overlap by this share. */
#define OVERLAP_SHARE 0.6

enum { MOST_BEATS = 30000, NO_BEAT = -1 };

typedef struct {
    double shared;
    double total;
} strengths;

static void compare_onsets(const wb_onset_list *own, const wb_onset_list *other, wb_interval seconds,
                           double shift, strengths *sums) {
    for (size_t i = wb_first_onset_from(own, seconds.low);
         i < own->count && own->items[i].time < seconds.high; i++) {
        const wb_onset *onset = &own->items[i];
        size_t near = wb_first_onset_from(other, onset->time + shift - SAME_ONSET_SECONDS);
        sums->total += onset->strength;
        if (near < other->count && other->items[near].time < onset->time + shift + SAME_ONSET_SECONDS)
            sums->shared += fmin(onset->strength, other->items[near].strength);
    }
}

static void compare_tones(const wb_peak_list *own, const wb_peak_list *other, wb_interval seconds,
                          double shift, strengths *sums) {
    size_t i = WB_FIRST_FROM(own->items, own->count, time, seconds.low);
    for (; i < own->count && own->items[i].time < seconds.high; i++) {
        const wb_peak *peak = &own->items[i];
        double shared = 0;
        size_t j = WB_FIRST_FROM(other->items, other->count, time, peak->time + shift - SAME_TONE_SECONDS);
        for (; j < other->count && other->items[j].time < peak->time + shift + SAME_TONE_SECONDS; j++) {
            double frequency = other->items[j].frequency;
            if (frequency < peak->frequency * SAME_TONE_RATIO &&
                peak->frequency < frequency * SAME_TONE_RATIO)
                shared = fmin(peak->strength, other->items[j].strength);
        }
        sums->total += TONE_WEIGHT * peak->strength;
        sums->shared += TONE_WEIGHT * shared;
    }
}

double wb_sound_agreement(const wb_analysis *old_analysis, const wb_analysis *new_analysis,
                          wb_interval seconds, double shift) {
    wb_interval in_old = {seconds.low - EARLY_SECONDS, seconds.high - EARLY_SECONDS};
    wb_interval in_new = {in_old.low + shift, in_old.high + shift};
    strengths sums = {PRIOR_STRENGTH * PRIOR_AGREEMENT, PRIOR_STRENGTH};
    compare_onsets(&old_analysis->onsets, &new_analysis->onsets, in_old, shift, &sums);
    compare_onsets(&new_analysis->onsets, &old_analysis->onsets, in_new, -shift, &sums);
    compare_tones(&old_analysis->peaks, &new_analysis->peaks, in_old, shift, &sums);
    compare_tones(&new_analysis->peaks, &old_analysis->peaks, in_new, -shift, &sums);
    return sums.shared / sums.total;
}

/* An old beat, matched at one of the shifts. */
typedef struct {
    int beat;
    int shift;
} match;

typedef struct {
    double score;   /* of the best alignment that ends with this match */
    match previous; /* in that alignment; its beat is NO_BEAT if there is none */
    int best_beat;  /* up to this one, with the best score at this shift */
} cell;

typedef struct {
    const wb_analysed_mix *old_mix;
    const wb_analysis *new_analysis;
    wb_doubles shifts;
    double first_beat; /* on the old grid */
    wb_doubles times;  /* at which each old beat starts, and the last ends */
    cell *cells;
    int *beats_before; /* for each pair of shifts: how many beats at the second end before this beat at the
                          first */
} splice_finder;

static cell *cell_of(const splice_finder *finder, match at) {
    return &finder->cells[(size_t)at.beat * finder->shifts.count + (size_t)at.shift];
}

static double gain_of(const splice_finder *finder, match at) {
    wb_interval seconds = {finder->times.items[at.beat], finder->times.items[at.beat + 1]};
    double shift = finder->shifts.items[at.shift];
    if (seconds.high + shift <= 0 || seconds.low + shift >= finder->new_analysis->track.duration)
        return -INFINITY;
    return wb_sound_agreement(finder->old_mix->analysis, finder->new_analysis, seconds, shift) -
           BREAK_EVEN_AGREEMENT;
}

static void try_splices(const splice_finder *finder, match at, cell *own) {
    const double *times = finder->times.items;
    double new_start =
        wb_mix(times[at.beat], times[at.beat + 1], OVERLAP_SHARE) + finder->shifts.items[at.shift];
    bool is_bar_line = wb_grid_position(&finder->old_mix->grid, finder->first_beat + at.beat).beat == 1;
    double cost = SPLICE_COST - (is_bar_line ? BAR_LINE_DISCOUNT : 0);
    for (int shift = 0; shift < (int)finder->shifts.count; shift++) {
        int *count = &finder->beats_before[(size_t)at.shift * finder->shifts.count + (size_t)shift];
        while (*count < at.beat && times[*count + 1] + finder->shifts.items[shift] <= new_start)
            ++*count;
        if (*count == 0)
            continue;
        match best = {cell_of(finder, (match){*count - 1, shift})->best_beat, shift};
        if (cell_of(finder, best)->score - cost > own->score) {
            own->score = cell_of(finder, best)->score - cost;
            own->previous = best;
        }
    }
}

static void fill_cell(const splice_finder *finder, match at) {
    cell *own = cell_of(finder, at);
    *own = (cell){.previous = {NO_BEAT, 0}, .best_beat = at.beat};
    match before = {at.beat - 1, at.shift};
    if (at.beat > 0 && cell_of(finder, before)->score >= 0) {
        own->score = cell_of(finder, before)->score;
        own->previous = before;
    }
    try_splices(finder, at, own);
    own->score += gain_of(finder, at);
    if (at.beat == 0)
        return;
    int best_before = cell_of(finder, before)->best_beat;
    if (cell_of(finder, (match){best_before, at.shift})->score > own->score)
        own->best_beat = best_before;
}

static int compare_spans(const void *a, const void *b) {
    const wb_matched_span *first = a;
    const wb_matched_span *second = b;
    return WB_COMPARE(first->first_beat, second->first_beat);
}

static wb_matched_spans trace_back(const splice_finder *finder, int beat_count) {
    match at = {NO_BEAT, 0};
    double best_score = SPLICE_COST; /* less is chance */
    for (int shift = 0; shift < (int)finder->shifts.count; shift++) {
        match last = {cell_of(finder, (match){beat_count - 1, shift})->best_beat, shift};
        if (cell_of(finder, last)->score > best_score) {
            best_score = cell_of(finder, last)->score;
            at = last;
        }
    }
    wb_matched_spans spans = {0};
    for (; at.beat != NO_BEAT; at = cell_of(finder, at)->previous) {
        double beat = finder->first_beat + at.beat;
        wb_matched_span span = {.first_beat = beat,
                                .end_beat = beat + 1,
                                .shift_seconds = finder->shifts.items[at.shift],
                                .is_by_clock = true};
        wb_matched_span *later = spans.count ? WB_LAST(&spans) : NULL;
        if (later && later->first_beat == span.end_beat && later->shift_seconds == span.shift_seconds)
            later->first_beat = beat;
        else
            WB_PUSH(&spans, span);
    }
    WB_SORT(&spans, compare_spans);
    return spans;
}

wb_matched_spans wb_find_splices(const wb_analysed_mix *old_mix, const wb_analysis *new_analysis) {
    const wb_grid *grid = &old_mix->grid;
    splice_finder finder = {
        .old_mix = old_mix, .new_analysis = new_analysis, .first_beat = floor(wb_grid_beats(grid, 0))};
    int beat_count = (int)wb_clamp(
        ceil(wb_grid_beats(grid, old_mix->analysis->track.duration)) - finder.first_beat, 1, MOST_BEATS);
    for (int beat = 0; beat <= beat_count; beat++)
        WB_PUSH(&finder.times, wb_grid_seconds(grid, finder.first_beat + beat));
    finder.shifts = wb_guess_shifts(old_mix->analysis, new_analysis);
    finder.cells = WB_NEW(cell, (size_t)beat_count * finder.shifts.count);
    finder.beats_before = WB_NEW(int, finder.shifts.count *finder.shifts.count);
    for (int beat = 0; beat < beat_count; beat++)
        for (int shift = 0; shift < (int)finder.shifts.count; shift++)
            fill_cell(&finder, (match){beat, shift});

    wb_matched_spans spans = trace_back(&finder, beat_count);
    WB_EACH (span, &spans) {
        wb_interval seconds = {wb_grid_seconds(grid, span->first_beat),
                               wb_grid_seconds(grid, span->end_beat)};
        span->shift_seconds = wb_refine_shift(old_mix->analysis, new_analysis, seconds, span->shift_seconds);
    }
    WB_CLEAR(&finder.shifts);
    WB_CLEAR(&finder.times);
    wb_free(finder.cells);
    wb_free(finder.beats_before);
    return spans;
}
