#include "analyzer/beats/stretches.h"

#include "base/numbers.h"

/* What a stretch's tempo is rounded to, as steps to one BPM. Half of a found tempo has four decimals. */
#define BPM_STEPS 1e4

/* Doubling a tempo leaves two marks in a row that start the same stretch. */
size_t wb_stretch_end(const wb_marks *marks, size_t first) {
    size_t end = first + 1;
    while (end < marks->count) {
        const wb_mark *mark = &marks->items[end];
        bool starts_again = end == first + 1 && mark->bpm == marks->items[first].bpm;
        if (mark->starts_stretch && !starts_again)
            break;
        end++;
    }
    return end;
}

static double stretch_seconds(const wb_marks *marks, size_t first, size_t end) {
    return marks->items[end - 1].time - marks->items[first].time + 60 / marks->items[first].bpm;
}

double wb_main_bpm(const wb_marks *marks) {
    double longest_seconds = 0;
    double bpm = 0;
    for (size_t first = 0; first < marks->count; first = wb_stretch_end(marks, first)) {
        double seconds = stretch_seconds(marks, first, wb_stretch_end(marks, first));
        if (seconds > longest_seconds) {
            longest_seconds = seconds;
            bpm = marks->items[first].bpm;
        }
    }
    return bpm;
}

wb_grid_kind wb_kind_of_marks(const wb_marks *marks) {
    if (!marks->count)
        return WB_GRID_NONE;
    double tracked_lead_seconds = 0;
    for (size_t first = 0; first < marks->count; first = wb_stretch_end(marks, first)) {
        double seconds = stretch_seconds(marks, first, wb_stretch_end(marks, first));
        tracked_lead_seconds += marks->items[first].is_tracked ? seconds : -seconds;
    }
    if (tracked_lead_seconds > 0)
        return WB_GRID_TRACKED;
    return wb_stretch_end(marks, 0) < marks->count ? WB_GRID_PIECEWISE : WB_GRID_STEADY;
}

void wb_describe_stretches(const wb_marks *marks, wb_tempo *tempo) {
    tempo->kind = wb_kind_of_marks(marks);
    tempo->bpm = wb_main_bpm(marks);
    tempo->stretches.count = 0;
    for (size_t first = 0; first < marks->count; first = wb_stretch_end(marks, first)) {
        const wb_mark *mark = &marks->items[first];
        wb_tempo_stretch stretch = {
            .start = wb_round(fmax(mark->time, 0), WB_TIME_STEPS),
            .bpm = wb_round(mark->bpm, BPM_STEPS),
            .steady = !mark->is_tracked,
        };
        WB_PUSH(&tempo->stretches, stretch);
    }
}

/* A file from another tool may list no stretches, and even give no BPM. */
static wb_tempo_stretch whole_stretch(const wb_analysis *analysis) {
    const wb_beat_list *beats = &analysis->beats;
    wb_tempo_stretch stretch = {.bpm = analysis->tempo.bpm, .steady = analysis->tempo.kind == WB_GRID_STEADY};
    if (stretch.bpm < 1)
        stretch.bpm = 60 * (double)(beats->count - 1) / (WB_LAST(beats)->time - beats->items[0].time);
    return stretch;
}

void wb_marks_from_analysis(const wb_analysis *analysis, wb_marks *marks) {
    if (analysis->beats.count < 2)
        return;
    const wb_tempo *tempo = &analysis->tempo;
    wb_tempo_stretch stretch = whole_stretch(analysis);
    size_t next = 0;
    WB_EACH (beat, &analysis->beats) {
        wb_mark mark = {.time = beat->time, .weight = beat->confidence, .is_downbeat = beat->beat == 1};
        while (next < tempo->stretches.count && tempo->stretches.items[next].start <= beat->time) {
            stretch = tempo->stretches.items[next];
            mark.starts_stretch = true;
            next++;
        }
        mark.bpm = stretch.bpm;
        mark.is_tracked = !stretch.steady;
        WB_PUSH(marks, mark);
    }
}

void wb_trim_marks(wb_marks *marks, double start, double end) {
    size_t kept = 0;
    WB_EACH (mark, marks) {
        if (mark->time >= start - WB_EARLY_BEAT_SECONDS && mark->time < end) {
            marks->items[kept] = *mark;
            kept++;
        }
    }
    marks->count = kept;
}
