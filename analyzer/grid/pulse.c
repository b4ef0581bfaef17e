#include "analyzer/grid/pulse.h"

#include "analyzer/signal/rates.h"
#include "base/numbers.h"

wb_pulse_frame wb_pulse_near(const wb_pulse *pulse, double time) {
    wb_pulse_frame highest = {0};
    long centre = lround(time * WB_SLOW_RATE);
    for (long frame = WB_MAX(centre - 1, 0); frame <= centre + 1 && frame < (long)pulse->count; frame++) {
        highest.beat = WB_MAX(highest.beat, pulse->frames[frame].beat);
        highest.downbeat = WB_MAX(highest.downbeat, pulse->frames[frame].downbeat);
    }
    return highest;
}

double wb_pulse_on_grid(const wb_pulse *pulse, double phase, double period, double start, double end) {
    double sum = 0;
    long first = lround(ceil((start - phase) / period)), beat = first;
    for (; phase + (double)beat * period <= end; beat++) {
        double at = fmax((phase + (double)beat * period) * WB_SLOW_RATE, 0);
        size_t frame = (size_t)at;
        if (frame + 1 < pulse->count)
            sum += wb_mix(pulse->frames[frame].beat, pulse->frames[frame + 1].beat, at - (double)frame);
    }
    return sum / (double)WB_MAX(beat - first, 1);
}

static int compare_times(const void *a, const void *b) {
    const wb_mark *first = a, *second = b;
    return first->time != second->time ? WB_COMPARE(first->time, second->time)
                                       : WB_COMPARE(first->weight, second->weight);
}

double wb_typical_period(const wb_mark *marks, size_t count) {
    const size_t span = count > 8 ? 4 : 1; /* a gap over several beats averages their jitter */
    wb_marks gaps = {0};
    double total = 0, period = 0;
    for (size_t i = 0; i + span < count; i++) {
        double gap = (marks[i + span].time - marks[i].time) / (double)span;
        WB_PUSH(&gaps, (wb_mark){gap, gap * (marks[i].weight + marks[i + span].weight + 0.01), false});
        total += gaps.items[i].weight;
    }
    WB_SORT(&gaps, compare_times);
    double below = 0;
    for (size_t i = 0; i < gaps.count && below < total / 2; i++)
        below += gaps.items[i].weight, period = gaps.items[i].time;
    wb_free(gaps.items);
    return period;
}

static void add_bump(wb_pulse_frame *frames, size_t count, double time, double beat, double downbeat) {
    long centre = lround(time * WB_SLOW_RATE);
    for (long frame = WB_MAX(centre - 2, 0); frame <= centre + 2 && frame < (long)count; frame++) {
        double away = (double)frame - time * WB_SLOW_RATE, shape = fmax(1 - away * away / 5, 0);
        frames[frame].beat += (float)(beat * shape);
        frames[frame].downbeat += (float)(downbeat * shape);
    }
}

wb_pulse_frame *wb_pulse_from_analysis(const wb_analysis *analysis, size_t *count) {
    *count = (size_t)(analysis->track.duration * WB_SLOW_RATE) + 1;
    wb_pulse_frame *frames = WB_NEW(wb_pulse_frame, *count);
    WB_EACH (onset, &analysis->onsets) {
        bool kick = onset->drums[WB_DRUM_KICK], snare = onset->drums[WB_DRUM_SNARE];
        double weight = onset->strength * (kick || snare ? 0.4 : 0.2);
        add_bump(frames, *count, onset->time, weight, weight * (kick && !snare ? 0.5 : 0.1));
    }
    WB_EACH (beat, &analysis->beats)
        add_bump(frames, *count, beat->time, 0.6 * beat->confidence,
                 beat->beat == 1 ? 0.6 * beat->confidence : 0);
    return frames;
}
