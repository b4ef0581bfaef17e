/* Sequence alignment with affine gaps (Gotoh 1982), of whole old bars against new beats.
 *
 * A cell of the table stands for the old mix up to a bar line and the new mix up to a beat. It holds the best
 * score of aligning those in each of two states: the last move matched a bar, or it was part of a gap.
 * Opening a gap costs something and going on with it nothing, since an edit cuts or adds a run of bars at
 * once. A bar may match at any new beat, because the new mix's bar lines may have been heard in another
 * place. */
#include "generator/edit/align.h"

#include <assert.h>

#include "base/numbers.h"
#include "generator/edit/fingerprint.h"

/* Scores are in units of wb_fingerprint_similarity, so a perfect bar earns 1 - BREAK_EVEN_SIMILARITY. */
#define BREAK_EVEN_SIMILARITY 0.45 /* a bar that is only this alike is as well left out */
#define GAP_COST 0.5               /* about one perfect bar, so one bar's chance likeness breaks no run */
#define BAR_LINE_BONUS 0.05        /* settles near ties in favour of the new mix's own bar lines */

/* With no pulse the grid is 120 BPM from time 0, so the search for the last fraction of a beat reaches 0.4 s
 * each way, which is past the half beat that whole beats can be out by. */
#define FINE_SHIFT_BIN_SECONDS 0.01
enum { FINE_SHIFT_BINS_EACH_WAY = 40 };

typedef enum { MATCHED, IN_GAP, STATES } alignment_state;
typedef enum { MATCH_BAR, SKIP_NEW_BEAT, DROP_OLD_BAR } alignment_move;

/* How a cell's best score in one state was reached. The table has millions of these, so each is a byte. */
typedef struct {
    uint8_t move : 2;           /* an alignment_move */
    uint8_t previous_state : 1; /* an alignment_state */
} alignment_step;

typedef struct {
    double in_state[STATES];
} alignment_scores;

typedef struct {
    wb_mix_fingerprint old_mix;
    wb_mix_fingerprint new_mix;
    const wb_grid *new_grid;
    WB_LIST(long)
    bar_lines;             /* the first beat of each old bar and the end of the last, as indexes of old_mix */
    alignment_step *steps; /* for each bar line, new beat and state */
} alignment_table;

static size_t row_length(const alignment_table *table) {
    return (size_t)table->new_mix.count + 1;
}

static alignment_step *steps_at(const alignment_table *table, size_t line, long beat) {
    return &table->steps[(line * row_length(table) + (size_t)beat) * STATES];
}

static long beats_in_bar_before(const alignment_table *table, size_t line) {
    return table->bar_lines.items[line] - table->bar_lines.items[line - 1];
}

static void list_bar_lines(alignment_table *table, const wb_analysed_mix *old_mix) {
    const wb_grid *grid = &old_mix->grid;
    double track_end_beat = wb_grid_beats(grid, old_mix->analysis->track.duration);
    int first_bar = wb_grid_position(grid, wb_grid_beats(grid, 0)).bar;
    for (int bar = first_bar;; bar++) {
        long beat = lround(wb_grid_bar_start(grid, bar));
        long index = beat - table->old_mix.first_beat;
        if (index > table->old_mix.count)
            return;
        bool advances = !table->bar_lines.count || index > *WB_LAST(&table->bar_lines);
        if (index >= 0 && advances)
            WB_PUSH(&table->bar_lines, index);
        if ((double)beat >= track_end_beat)
            return;
    }
}

/* What it earns to match the old bar that ends at `line` with the new beats that start at `new_start`. */
static double match_gain(const alignment_table *table, size_t line, long new_start) {
    long old_start = table->bar_lines.items[line - 1];
    double similarity = wb_fingerprint_similarity(
        &table->old_mix.beats[old_start], &table->new_mix.beats[new_start], beats_in_bar_before(table, line));
    wb_position position = wb_grid_position(table->new_grid, (double)(new_start + table->new_mix.first_beat));
    double bonus = position.beat == 1 ? BAR_LINE_BONUS : 0;
    return similarity - BREAK_EVEN_SIMILARITY + bonus;
}

/* Tries a move from each state of the cell `from`, and keeps it if it beats the best so far. */
static void try_move(alignment_move move, const alignment_scores *from, const double gain_from[STATES],
                     double *best_score, alignment_step *best_step) {
    for (int state = 0; state < STATES; state++) {
        double score = from->in_state[state] + gain_from[state];
        if (score > *best_score) {
            *best_score = score;
            *best_step = (alignment_step){.move = move, .previous_state = state};
        }
    }
}

static void fill_row(alignment_table *table, size_t line, const alignment_scores *previous_row,
                     alignment_scores *row) {
    long bar_length = beats_in_bar_before(table, line);
    /* A gap after the last old bar is free, as is one before the first. */
    bool is_last_line = line + 1 == table->bar_lines.count;
    const double gap_gains[STATES] = {[MATCHED] = is_last_line ? 0 : -GAP_COST, [IN_GAP] = 0};

    for (long beat = 0; beat <= table->new_mix.count; beat++) {
        alignment_step *steps = steps_at(table, line, beat);
        double *scores = row[beat].in_state;
        scores[MATCHED] = -INFINITY;
        scores[IN_GAP] = -INFINITY;
        if (beat >= bar_length) {
            double gain = match_gain(table, line, beat - bar_length);
            const double gains[STATES] = {gain, gain};
            try_move(MATCH_BAR, &previous_row[beat - bar_length], gains, &scores[MATCHED], &steps[MATCHED]);
        }
        try_move(DROP_OLD_BAR, &previous_row[beat], gap_gains, &scores[IN_GAP], &steps[IN_GAP]);
        if (beat > 0)
            try_move(SKIP_NEW_BEAT, &row[beat - 1], gap_gains, &scores[IN_GAP], &steps[IN_GAP]);
    }
}

/* Only two rows of scores are kept. The first is all zeros, so the old mix may start anywhere in the new. */
static void fill_table(alignment_table *table) {
    alignment_scores *previous_row = WB_NEW(alignment_scores, row_length(table));
    alignment_scores *row = WB_NEW(alignment_scores, row_length(table));
    for (size_t line = 1; line < table->bar_lines.count; line++) {
        fill_row(table, line, previous_row, row);
        alignment_scores *filled = row;
        row = previous_row;
        previous_row = filled;
    }
    wb_free(previous_row);
    wb_free(row);
}

/* Bars arrive last first. One that leads straight into the span after it joins that span. */
static void add_matched_bar(const alignment_table *table, size_t line, long new_start,
                            wb_matched_spans *spans) {
    long first_beat = table->bar_lines.items[line - 1] + table->old_mix.first_beat;
    wb_matched_span bar = {.first_beat = (double)first_beat,
                           .end_beat = (double)(first_beat + beats_in_bar_before(table, line)),
                           .shift_beats = (double)(new_start + table->new_mix.first_beat - first_beat)};
    wb_matched_span *later = spans->count ? WB_LAST(spans) : NULL;
    if (later && later->first_beat == bar.end_beat && later->shift_beats == bar.shift_beats)
        later->first_beat = bar.first_beat;
    else
        WB_PUSH(spans, bar);
}

static int compare_spans(const void *a, const void *b) {
    const wb_matched_span *first = a;
    const wb_matched_span *second = b;
    return WB_COMPARE(first->first_beat, second->first_beat);
}

/* Follows the best moves back from the end of both mixes. */
static wb_matched_spans trace_back(const alignment_table *table) {
    wb_matched_spans spans = {0};
    size_t line = table->bar_lines.count ? table->bar_lines.count - 1 : 0;
    long beat = table->new_mix.count;
    alignment_state state = IN_GAP;
    while (line > 0) {
        assert(beat >= 0);
        alignment_step step = steps_at(table, line, beat)[state];
        state = step.previous_state;
        if (step.move == MATCH_BAR) {
            beat -= beats_in_bar_before(table, line);
            add_matched_bar(table, line, beat, &spans);
            line--;
        } else if (step.move == DROP_OLD_BAR) {
            line--;
        } else {
            beat--;
        }
    }
    WB_SORT(&spans, compare_spans);
    return spans;
}

/* With no pulse the beats are arbitrary, so the onsets settle the last fraction of one: each old onset of the
 * span votes for its distance to each new onset nearby. */
static double find_fine_shift(const wb_analysed_mix *old_mix, const wb_analysed_mix *new_mix,
                              const wb_matched_span *span) {
    const wb_onset_list *new_onsets = &new_mix->analysis->onsets;
    const double reach_seconds = FINE_SHIFT_BINS_EACH_WAY * FINE_SHIFT_BIN_SECONDS;
    double votes[2 * FINE_SHIFT_BINS_EACH_WAY + 1] = {0};
    WB_EACH (old_onset, &old_mix->analysis->onsets) {
        double old_beat = wb_grid_beats(&old_mix->grid, old_onset->time);
        if (old_beat < span->first_beat || old_beat >= span->end_beat)
            continue;
        double expected = wb_grid_seconds(&new_mix->grid, old_beat + span->shift_beats);
        size_t first = WB_FIRST_FROM(new_onsets->items, new_onsets->count, time, expected - reach_seconds);
        size_t end = WB_FIRST_FROM(new_onsets->items, new_onsets->count, time, expected + reach_seconds);
        for (size_t i = first; i < end; i++) {
            const wb_onset *new_onset = &new_onsets->items[i];
            long bin =
                lround((new_onset->time - expected) / FINE_SHIFT_BIN_SECONDS) + FINE_SHIFT_BINS_EACH_WAY;
            votes[bin] += old_onset->strength * new_onset->strength;
        }
    }
    int best_bin = FINE_SHIFT_BINS_EACH_WAY;
    for (int bin = 0; bin < (int)WB_COUNT(votes); bin++)
        if (votes[bin] > votes[best_bin])
            best_bin = bin;
    return (best_bin - FINE_SHIFT_BINS_EACH_WAY) * FINE_SHIFT_BIN_SECONDS;
}

wb_matched_spans wb_align_mixes(const wb_analysed_mix *old_mix, const wb_analysed_mix *new_mix) {
    alignment_table table = {.old_mix = wb_fingerprint_mix(old_mix->analysis, &old_mix->grid),
                             .new_mix = wb_fingerprint_mix(new_mix->analysis, &new_mix->grid),
                             .new_grid = &new_mix->grid};
    list_bar_lines(&table, old_mix);
    table.steps = WB_NEW(alignment_step, table.bar_lines.count * row_length(&table) * STATES);
    fill_table(&table);
    wb_matched_spans spans = trace_back(&table);

    if (!wb_grid_has_pulse(&old_mix->grid) || !wb_grid_has_pulse(&new_mix->grid)) {
        WB_EACH (span, &spans)
            span->shift_seconds = find_fine_shift(old_mix, new_mix, span);
    }
    wb_free(table.old_mix.beats);
    wb_free(table.new_mix.beats);
    WB_CLEAR(&table.bar_lines);
    wb_free(table.steps);
    return spans;
}
