#include "analyzer/beats/runs.h"

#include "base/numbers.h"

/* Where two stretches meet, as a share of the gap between their marks. It is past the middle, so that the
 * later line adds no beat on the earlier stretch's last off-beat. */
#define BOUNDARY_SHARE 0.7
/* What a stretch's tempo is rounded to, as steps to one BPM. */
#define STEADY_BPM_STEPS 1e3
#define TRACKED_BPM_STEPS 10.0

typedef struct {
    const wb_pulse *pulse;
    const wb_marks *marks;
} tracked_beats;

/* Where a stretch that begins with this mark starts. For the index after the last mark, where the sound ends.
 */
static double boundary_before(const tracked_beats *tracked, size_t mark) {
    const wb_mark *marks = tracked->marks->items;
    if (mark == 0)
        return tracked->pulse->start - WB_EARLY_BEAT_SECONDS;
    if (mark == tracked->marks->count)
        return tracked->pulse->end;
    return wb_mix(marks[mark - 1].time, marks[mark].time, BOUNDARY_SHARE);
}

/* Leaves out any mark within half a period of the one before it. */
static void append_stretch(const wb_mark *marks, size_t count, double bpm, bool is_tracked,
                           wb_marks *result) {
    size_t count_before = result->count;
    for (size_t i = 0; i < count; i++) {
        if (result->count && marks[i].time - WB_LAST(result)->time < 60 / bpm / 2)
            continue;
        wb_mark mark = marks[i];
        mark.starts_stretch = result->count == count_before;
        mark.bpm = bpm;
        mark.is_tracked = is_tracked;
        WB_PUSH(result, mark);
    }
}

/* A single tracked mark has no tempo, and is left out. */
static void add_stretch(const tracked_beats *tracked, const wb_run *run, wb_marks *result) {
    if (run->is_tracked) {
        const wb_mark *marks = tracked->marks->items + run->first;
        double period = wb_typical_period(marks, run->end - run->first);
        if (period > 0)
            append_stretch(marks, run->end - run->first, wb_round(60 / period, TRACKED_BPM_STEPS), true,
                           result);
        return;
    }
    wb_line line = run->line;
    double start = boundary_before(tracked, run->first);
    double end = boundary_before(tracked, run->end);
    wb_line_refine(&line, tracked->pulse->onsets, start, end);
    wb_marks beats = {0};
    wb_line_marks(line, tracked->pulse, start, end, &beats);
    append_stretch(beats.items, beats.count, wb_round(60 / line.period, STEADY_BPM_STEPS), false, result);
    WB_CLEAR(&beats);
}

void wb_lay_runs(const wb_pulse *pulse, const wb_runs *runs, wb_marks *marks) {
    const tracked_beats tracked = {pulse, marks};
    wb_marks result = {0};
    WB_EACH (run, runs)
        add_stretch(&tracked, run, &result);
    WB_CLEAR(marks);
    *marks = result;
}
