/* Landmark voting, as in audio fingerprinting. Each onset and each tone gets a code that does not depend on
 * its time. Every pair of like codes in the two mixes votes for the time between them. */
#include "generator/edit/shifts.h"

#include "base/statistics.h"
#include "generator/select/music.h"

#define BIN_SECONDS 0.02
/* Votes are also counted in windows this long, so that a short part of the mix is not drowned by the rest.
 * Music that repeats gives several shifts as good as the right one. */
#define WINDOW_SECONDS 6.0
enum { SHIFTS_FROM_A_WINDOW = 3, SHIFTS_FROM_THE_WHOLE = 32 };

#define TONE_CODES_TO_AN_OCTAVE 24
/* An onset's code holds the time to the next, in these steps and up to this many. */
#define GAP_STEP_SECONDS 0.03
enum { GAP_STEPS = 64 };
/* A code that is commoner than this says little, and would take most of the time. */
enum { COMMONEST_CODE = 2000 };

#define REFINING_SECONDS 0.03
/* Shifts closer than this are one. */
#define SAME_SHIFT_SECONDS 0.008

typedef struct {
    double code;
    double time;
} landmark;

typedef WB_LIST(landmark) landmark_list;

typedef struct {
    double votes;
    size_t bin;
} tally;

typedef WB_LIST(tally) tally_list;

/* Tones have negative codes. */
static landmark_list list_landmarks(const wb_analysis *analysis) {
    landmark_list landmarks = {0};
    for (size_t i = 0; i + 1 < analysis->onsets.count; i++) {
        const wb_onset *onset = &analysis->onsets.items[i];
        double gap = fmin(round((onset[1].time - onset->time) / GAP_STEP_SECONDS), GAP_STEPS - 1);
        WB_PUSH(&landmarks, (landmark){(double)onset->band * GAP_STEPS + gap, onset->time});
    }
    WB_EACH (peak, &analysis->peaks)
        WB_PUSH(&landmarks,
                (landmark){-1 - round(TONE_CODES_TO_AN_OCTAVE * wb_octaves(fmax(peak->frequency, 1))),
                           peak->time});
    return landmarks;
}

static int compare_codes(const void *a, const void *b) {
    const landmark *first = a;
    const landmark *second = b;
    return first->code != second->code ? WB_COMPARE(first->code, second->code)
                                       : WB_COMPARE(first->time, second->time);
}

static int compare_times(const void *a, const void *b) {
    const landmark *first = a;
    const landmark *second = b;
    return first->time != second->time ? WB_COMPARE(first->time, second->time)
                                       : WB_COMPARE(first->code, second->code);
}

static int compare_tallies(const void *a, const void *b) {
    const tally *first = a;
    const tally *second = b;
    return first->votes != second->votes ? WB_COMPARE(second->votes, first->votes)
                                         : WB_COMPARE(first->bin, second->bin);
}

typedef struct {
    landmark_list new_landmarks; /* by code */
    double least_shift;          /* that of bin 0 */
    size_t bin_count;
    double *window_votes;
    double *all_votes;
    double *windows_won;
} ballot;

/* A vote is shared between the two nearest bins, and a rare code's counts for more. */
static void vote(ballot *box, const landmark *old) {
    const landmark_list *fresh = &box->new_landmarks;
    size_t first = WB_FIRST_FROM(fresh->items, fresh->count, code, old->code);
    size_t end = WB_FIRST_FROM(fresh->items, fresh->count, code, old->code + 1);
    for (size_t i = first; i < end && end - first <= COMMONEST_CODE; i++) {
        double place = (fresh->items[i].time - old->time - box->least_shift) / BIN_SECONDS;
        size_t bin = (size_t)wb_clamp(place, 0, (double)box->bin_count - 2);
        double weight = 1 / sqrt((double)(end - first));
        box->window_votes[bin] += weight;
        box->window_votes[bin + 1] += weight;
    }
}

/* The bins that beat their neighbours, the best first. The caller clears the list. */
static tally_list best_bins(const double *votes, size_t bin_count, size_t most) {
    tally_list best = {0};
    for (size_t bin = 1; bin + 1 < bin_count; bin++) {
        bool is_peak = votes[bin] > votes[bin - 1] && votes[bin] >= votes[bin + 1];
        if (!is_peak || (best.count == most && votes[bin] <= WB_LAST(&best)->votes))
            continue;
        best.count = WB_MIN(best.count, most - 1);
        WB_PUSH(&best, (tally){votes[bin], bin});
        WB_SORT(&best, compare_tallies);
    }
    return best;
}

static void close_window(ballot *box) {
    tally_list best = best_bins(box->window_votes, box->bin_count, SHIFTS_FROM_A_WINDOW);
    WB_EACH (winner, &best)
        box->windows_won[winner->bin] += winner->votes;
    WB_CLEAR(&best);
    for (size_t bin = 0; bin < box->bin_count; bin++) {
        box->all_votes[bin] += box->window_votes[bin];
        box->window_votes[bin] = 0;
    }
}

double wb_refine_shift(const wb_analysis *old_analysis, const wb_analysis *new_analysis, wb_interval seconds,
                       double shift) {
    const wb_onset_list *onsets = &old_analysis->onsets;
    wb_doubles errors = {0};
    for (size_t i = wb_first_onset_from(onsets, seconds.low);
         i < onsets->count && onsets->items[i].time < seconds.high; i++) {
        double expected = onsets->items[i].time + shift;
        size_t near = wb_first_onset_from(&new_analysis->onsets, expected - REFINING_SECONDS);
        if (near < new_analysis->onsets.count &&
            new_analysis->onsets.items[near].time < expected + REFINING_SECONDS)
            WB_PUSH(&errors, new_analysis->onsets.items[near].time - expected);
    }
    double median = wb_quantile(errors.items, errors.count, 0.5);
    WB_CLEAR(&errors);
    return shift + median;
}

wb_doubles wb_guess_shifts(const wb_analysis *old_analysis, const wb_analysis *new_analysis) {
    ballot box = {.new_landmarks = list_landmarks(new_analysis),
                  .least_shift = -old_analysis->track.duration - 1};
    WB_SORT(&box.new_landmarks, compare_codes);
    box.bin_count = (size_t)((new_analysis->track.duration + 1 - box.least_shift) / BIN_SECONDS);
    box.window_votes = WB_NEW(double, box.bin_count);
    box.all_votes = WB_NEW(double, box.bin_count);
    box.windows_won = WB_NEW(double, box.bin_count);

    landmark_list old = list_landmarks(old_analysis);
    WB_SORT(&old, compare_times);
    for (size_t i = 0; i < old.count; i++) {
        vote(&box, &old.items[i]);
        if (i + 1 == old.count ||
            floor(old.items[i + 1].time / WINDOW_SECONDS) != floor(old.items[i].time / WINDOW_SECONDS))
            close_window(&box);
    }

    tally_list winners[] = {
        best_bins(box.all_votes, box.bin_count, SHIFTS_FROM_THE_WHOLE),
        best_bins(box.windows_won, box.bin_count, WB_MOST_SHIFTS - SHIFTS_FROM_THE_WHOLE)};
    wb_doubles shifts = {0};
    for (size_t i = 0; i < WB_COUNT(winners); i++) {
        WB_EACH (winner, &winners[i]) {
            double rough = box.least_shift + (double)winner->bin * BIN_SECONDS;
            WB_PUSH(&shifts, wb_refine_shift(old_analysis, new_analysis, (wb_interval){0, INFINITY}, rough));
        }
        WB_CLEAR(&winners[i]);
    }
    wb_sort_apart(&shifts, SAME_SHIFT_SECONDS);
    WB_CLEAR(&old);
    WB_CLEAR(&box.new_landmarks);
    wb_free(box.window_votes);
    wb_free(box.all_votes);
    wb_free(box.windows_won);
    return shifts;
}
