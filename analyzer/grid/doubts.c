#include "analyzer/grid/doubts.h"

#include "analyzer/beats/impose.h"
#include "analyzer/beats/presence.h"
#include "analyzer/beats/stretches.h"
#include "base/numbers.h"

/* A passage that is less likely right than this is named. More warns of more wrong grids, and of more right
 * ones. */
#define DOUBTFUL_CHANCE 0.85
/* No grid is surer than this: some are wrong for reasons that none of the evidence shows. */
#define SUREST_CHANCE 0.98
/* Keeps a division safe. */
#define LEAST_CHANCE 0.01
/* A doubtful passage that is less than this share of the track counts for less in the track's confidence. */
#define TELLING_SHARE 0.15
/* A passage that ends this near the track's end runs to it. */
#define END_SECONDS 1.0
/* What the numbers of a rival are rounded to, as steps to a unit. A passage's edges need not be exact. */
#define EDGE_STEPS 100.0
#define BPM_STEPS 1e3

enum { FEWEST_DOUBTED_BEATS = 8 }; /* two bars */

/* The tempos that a tracker takes for the true one when the music's accents cut across its beats. */
static const double cross_rhythms[] = {2.0 / 3, 3.0 / 4, 4.0 / 3, 3.0 / 2};

/* Players who bend the tempo keep to no steady rival. */
static void find_rival_tempo(const wb_pulse *pulse, double bpm, wb_doubt *doubt) {
    wb_pulse passage = *pulse;
    passage.start = doubt->start;
    passage.end = doubt->end;
    double best_score = 0;
    for (size_t i = 0; i < WB_COUNT(cross_rhythms); i++) {
        double rival_bpm = bpm * cross_rhythms[i];
        if (rival_bpm < WB_LOWEST_BPM || rival_bpm > WB_HIGHEST_BPM)
            continue;
        double period = 60 / rival_bpm;
        double score =
            wb_pulse_on_grid(pulse, wb_best_phase(&passage, period), period, doubt->start, doubt->end);
        if (score > best_score) {
            best_score = score;
            doubt->rival.bpm = rival_bpm;
            doubt->has_rival = true;
        }
    }
}

void wb_doubt_pulse(const wb_pulse *pulse, const wb_marks *marks, wb_tempo *tempo) {
    for (size_t first = 0; first < marks->count; first = wb_stretch_end(marks, first)) {
        size_t end = wb_stretch_end(marks, first);
        if (end - first < FEWEST_DOUBTED_BEATS && end - first < marks->count)
            continue;
        const wb_mark *mark = &marks->items[first];
        wb_doubt doubt = {
            .start = mark->time,
            .end = end < marks->count ? marks->items[end].time : pulse->end,
            .about = WB_DOUBT_BEATS,
            .confidence = wb_chance_of_right_beats(pulse, mark, end - first),
        };
        if (doubt.confidence < DOUBTFUL_CHANCE && !mark->is_tracked)
            find_rival_tempo(pulse, mark->bpm, &doubt);
        WB_PUSH(&tempo->doubts, doubt);
    }
}

void wb_carry_doubts(const wb_tempo *old, wb_tempo *tempo) {
    if (!old->doubts.count)
        return;
    tempo->doubts.count = 0;
    WB_EACH (doubt, &old->doubts)
        WB_PUSH(&tempo->doubts, *doubt);
}

static double chance_for_track(const wb_doubt *doubt, double duration) {
    double share = (doubt->end - doubt->start) / duration;
    return 1 - (1 - doubt->confidence) * fmin(share / TELLING_SHARE, 1);
}

/* A BPM answers a doubt of the tempo, a meter one of the meter, and an offset one of where beats and bars
 * fall. */
static bool is_answered(const wb_doubt *doubt, const wb_grid_change *told, int meter) {
    bool doubts_phase = doubt->has_rival && doubt->rival.has_offset;
    if (!doubts_phase)
        return told->bpm > 0;
    bool doubts_meter = doubt->rival.meter != meter;
    return told->has_offset || (doubts_meter && told->meter);
}

static int compare_doubts(const void *a, const void *b) {
    const wb_doubt *first = a;
    const wb_doubt *second = b;
    if (first->start != second->start)
        return WB_COMPARE(first->start, second->start);
    if (first->about != second->about)
        return WB_COMPARE(first->about, second->about);
    return WB_COMPARE(first->confidence, second->confidence);
}

/* The rival's passage holds its offset, however they are rounded. */
static void round_doubt(wb_doubt *doubt, double duration) {
    doubt->start = wb_round(wb_clamp(doubt->start, 0, duration), EDGE_STEPS);
    doubt->end = wb_round(wb_clamp(doubt->end, doubt->start, duration), EDGE_STEPS);
    doubt->confidence = wb_round(doubt->confidence, WB_CURVE_STEPS);
    wb_grid_change *rival = &doubt->rival;
    rival->from = doubt->start;
    rival->to = doubt->end < duration - END_SECONDS ? doubt->end : 0;
    rival->bpm = wb_round(rival->bpm, BPM_STEPS);
    rival->offset = wb_round(fmax(rival->offset, 0), WB_TIME_STEPS);
    if (rival->has_offset && rival->offset < rival->from)
        rival->from = rival->offset;
    double end = rival->to > 0 ? rival->to : duration;
    bool has_range = rival->bpm == 0 || (rival->bpm >= WB_LOWEST_BPM && rival->bpm <= WB_HIGHEST_BPM);
    doubt->has_rival &= has_range && rival->from < end && rival->offset < end;
}

void wb_weigh_doubts(wb_analysis *analysis) {
    const wb_corrections *corrections = &analysis->corrections;
    const wb_grid_change told = {
        .bpm = corrections->bpm, .has_offset = corrections->has_offset, .meter = corrections->meter};
    double duration = analysis->track.duration;
    wb_tempo *tempo = &analysis->tempo;
    double confidence = SUREST_CHANCE;
    size_t kept = 0;
    WB_EACH (doubt, &tempo->doubts) {
        bool is_told = is_answered(doubt, &told, tempo->meter);
        /* A BPM that the music does not bear out is obeyed without a word, but it is not made likely. */
        if (!is_told || !doubt->rival.has_offset)
            confidence *= chance_for_track(doubt, duration);
        if (is_told || doubt->confidence >= DOUBTFUL_CHANCE)
            continue;
        tempo->doubts.items[kept] = *doubt;
        round_doubt(&tempo->doubts.items[kept], duration);
        kept++;
    }
    tempo->doubts.count = kept;
    tempo->confidence = wb_round(confidence, WB_CURVE_STEPS);
    WB_SORT(&tempo->doubts, compare_doubts);
}

/* A change answers a doubt if it covers most of its passage. */
void wb_settle_doubts(const wb_grid_change *change, double end, wb_tempo *tempo) {
    size_t kept = 0;
    double confidence = tempo->confidence;
    WB_EACH (doubt, &tempo->doubts) {
        double covered = fmin(end, doubt->end) - fmax(change->from, doubt->start);
        if (2 * covered >= doubt->end - doubt->start && is_answered(doubt, change, tempo->meter)) {
            confidence /= fmax(doubt->confidence, LEAST_CHANCE);
        } else {
            tempo->doubts.items[kept] = *doubt;
            kept++;
        }
    }
    if (kept == tempo->doubts.count)
        return;
    tempo->doubts.count = kept;
    tempo->confidence = wb_round(fmin(confidence, SUREST_CHANCE), WB_CURVE_STEPS);
}

void wb_weigh_told_tempo(const wb_pulse *pulse, const wb_marks *marks, double start, double end,
                         wb_analysis *analysis) {
    size_t first = WB_FIRST_FROM(marks->items, marks->count, time, start);
    size_t after = WB_FIRST_FROM(marks->items, marks->count, time, end);
    if (after < first + 2)
        return;
    wb_doubt doubt = {.start = start, .end = end};
    doubt.confidence = wb_chance_of_right_beats(pulse, marks->items + first, after - first);
    double confidence = analysis->tempo.confidence * chance_for_track(&doubt, analysis->track.duration);
    analysis->tempo.confidence = wb_round(confidence, WB_CURVE_STEPS);
}
