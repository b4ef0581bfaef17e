/* A change takes its passage's marks out, corrects them as the whole track's corrections would, and puts them
 * back. */
#include "analyzer/grid/changes.h"

#include "analyzer/bars/bars.h"
#include "analyzer/beats/impose.h"
#include "analyzer/beats/stretches.h"
#include "analyzer/corrections.h"
#include "analyzer/grid/doubts.h"
#include "analyzer/grid/warnings.h"
#include "base/numbers.h"

/* Where two passages meet, a beat under this share of a beat from the corrected ones is dropped. It is less
 * than the half beat that a change of phase leaves. */
#define LEAST_GAP_BEATS 0.4
/* A gap within this of the period carries a steady stretch on. */
#define SAME_PHASE_SECONDS 0.002
/* A change that starts this near a bar line starts on it. People type times to a tenth of a second. */
#define ON_BAR_LINE_SECONDS 0.1

enum { USUAL_METER = 4 };

/* The number of beats that most bars have, or `fallback` if there is no whole bar. */
static int commonest_meter(const wb_marks *marks, int fallback) {
    size_t bars_of_length[WB_LONGEST_METER + 1] = {0};
    int meter = fallback;
    const wb_mark *downbeat = NULL;
    WB_EACH (mark, marks) {
        if (!mark->is_downbeat)
            continue;
        ptrdiff_t length = downbeat ? mark - downbeat : 0;
        downbeat = mark;
        if (length < WB_SHORTEST_METER || length > WB_LONGEST_METER)
            continue;
        bars_of_length[length]++;
        if (bars_of_length[length] > bars_of_length[meter])
            meter = (int)length;
    }
    return meter;
}

static void count_passage(const wb_pulse *passage, const wb_grid_change *change, int meter, wb_marks *marks) {
    if (change->has_offset) {
        size_t downbeat =
            WB_FIRST_FROM(marks->items, marks->count, time, change->offset - WB_ON_OFFSET_SECONDS);
        wb_count_from_mark(marks, downbeat, meter);
        return;
    }
    /* A new meter that starts on a bar line in mid-track is counted from there. */
    bool is_mid_track = marks->count > 0 && marks->items[0].time > 60 / marks->items[0].bpm;
    if (change->bpm == 0 && is_mid_track && marks->items[0].is_downbeat &&
        fabs(marks->items[0].time - change->from) < ON_BAR_LINE_SECONDS) {
        wb_count_from_mark(marks, 0, meter);
        return;
    }
    wb_bar_rules rules = {.meter = meter, .keeps_tempo = true, .keeps_phase = change->bpm == 0};
    wb_tempo unused = {0};
    wb_count_bars(passage, &rules, marks, &unused);
    wb_tempo_free(&unused);
    wb_trim_marks(marks, passage->start, passage->end);
}

/* Leaves no marks if there were too few to correct. */
static void correct_passage(wb_pulse passage, const wb_grid_change *change, int track_meter,
                            wb_marks *marks) {
    int meter = change->meter ? change->meter : commonest_meter(marks, track_meter);
    if (change->bpm > 0)
        wb_impose_tempo(&passage, change->bpm, marks);
    if (marks->count < 2) {
        marks->count = 0;
        return;
    }
    if (change->has_offset)
        wb_impose_offset(&passage, change->offset, marks);
    wb_trim_marks(marks, passage.start, passage.end);
    count_passage(&passage, change, meter, marks);
}

static bool are_too_close(const wb_mark *earlier, const wb_mark *later) {
    return later->time - earlier->time < LEAST_GAP_BEATS * 60 / fmax(earlier->bpm, later->bpm);
}

static void append_after_seam(wb_marks *marks, wb_mark mark) {
    if (marks->count) {
        const wb_mark *before = WB_LAST(marks);
        bool keeps_phase =
            mark.is_tracked || fabs(mark.time - before->time - 60 / mark.bpm) < SAME_PHASE_SECONDS;
        mark.starts_stretch =
            mark.bpm != before->bpm || mark.is_tracked != before->is_tracked || !keeps_phase;
    }
    WB_PUSH(marks, mark);
}

/* `corrected` replaces the marks from `first` up to `end`. */
static void splice(wb_marks *marks, size_t first, size_t end, const wb_marks *corrected) {
    while (first > 0 && are_too_close(&marks->items[first - 1], corrected->items))
        first--;
    while (end < marks->count && are_too_close(WB_LAST(corrected), &marks->items[end]))
        end++;
    wb_marks result = {0};
    for (size_t i = 0; i < first; i++)
        WB_PUSH(&result, marks->items[i]);
    append_after_seam(&result, corrected->items[0]);
    for (size_t i = 1; i < corrected->count; i++)
        WB_PUSH(&result, corrected->items[i]);
    if (end < marks->count)
        append_after_seam(&result, marks->items[end]);
    for (size_t i = end + 1; i < marks->count; i++)
        WB_PUSH(&result, marks->items[i]);
    WB_CLEAR(marks);
    *marks = result;
}

static bool make_change(const wb_pulse *pulse, const wb_grid_change *change, double end, int track_meter,
                        wb_marks *marks) {
    /* A beat on the passage's end is the next passage's. One that is told of is kept even in silence. */
    wb_pulse passage = *pulse;
    passage.start = change->has_offset ? fmin(change->offset, pulse->start) : pulse->start;
    passage.start = fmax(passage.start, change->from);
    passage.end = fmin(end - WB_EARLY_BEAT_SECONDS, pulse->end);
    size_t first = WB_FIRST_FROM(marks->items, marks->count, time, change->from - WB_EARLY_BEAT_SECONDS);
    size_t after = WB_FIRST_FROM(marks->items, marks->count, time, end - WB_EARLY_BEAT_SECONDS);
    wb_marks corrected = {0};
    for (size_t i = first; i < after; i++)
        WB_PUSH(&corrected, marks->items[i]);
    correct_passage(passage, change, track_meter, &corrected);
    bool is_made = corrected.count > 0;
    if (is_made)
        splice(marks, first, after, &corrected);
    WB_CLEAR(&corrected);
    return is_made;
}

static bool ends_another(const wb_corrections *corrections, size_t index, double duration) {
    const wb_grid_change *change = &corrections->changes[index];
    for (size_t i = 0; change->to == 0 && i < corrections->change_count; i++)
        if (corrections->changes[i].to == 0 && wb_change_end(corrections, i, duration) == change->from)
            return true;
    return false;
}

void wb_make_changes(const wb_pulse *pulse, const wb_corrections *corrections, size_t first, wb_marks *marks,
                     wb_analysis *analysis) {
    wb_tempo *tempo = &analysis->tempo;
    for (size_t i = first; i < corrections->change_count; i++) {
        const wb_grid_change *change = &corrections->changes[i];
        bool says_nothing = change->bpm == 0 && !change->has_offset && !change->meter;
        if (says_nothing && !ends_another(corrections, i, analysis->track.duration))
            wb_warn_of_empty_change(change, analysis);
        if (says_nothing)
            continue;
        double end = wb_change_end(corrections, i, analysis->track.duration);
        if (!marks->count) {
            tempo->meter = USUAL_METER;
            tempo->confidence = 1;
        }
        if (!make_change(pulse, change, end, tempo->meter ? tempo->meter : USUAL_METER, marks)) {
            wb_warn_of_idle_change(change, analysis);
            continue;
        }
        wb_settle_doubts(change, end, tempo);
        if (change->bpm > 0)
            wb_weigh_told_tempo(pulse, marks, change->from, end, analysis);
    }
    if (first < corrections->change_count)
        tempo->meter = commonest_meter(marks, tempo->meter);
}
