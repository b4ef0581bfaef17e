#include "analyzer/beats/pulse.h"

#include "analyzer/signal/rates.h"
#include "base/numbers.h"

/* So that a gap between marks with no activation still counts for its length. */
#define LEAST_GAP_EVIDENCE 0.01

/* The heights of the stand-in activations. An old beat outweighs any onset, and a kick or a snare another
 * onset. A kick alone is the likeliest downbeat. */
#define OLD_BEAT_ACTIVATION 0.6
#define DRUM_ACTIVATION 0.4
#define ONSET_ACTIVATION 0.2
#define KICK_DOWNBEAT_SHARE 0.5
#define ONSET_DOWNBEAT_SHARE 0.1

enum {
    /* Where there are enough marks, a gap is taken over several beats, which averages their jitter. */
    AVERAGED_GAP_BEATS = 4,
    /* A stand-in activation is a parabola that falls to 0 a little beyond this many frames each way. */
    BUMP_REACH_FRAMES = 2,
    BUMP_SQUARED_WIDTH = BUMP_REACH_FRAMES * BUMP_REACH_FRAMES + 1,
};

typedef struct {
    double seconds;
    double weight;
} beat_gap;

wb_pulse_frame wb_pulse_near(const wb_pulse *pulse, double time) {
    wb_pulse_frame highest = {0};
    long centre = lround(time * WB_SLOW_RATE);
    for (long frame = WB_MAX(centre - 1, 0); frame <= centre + 1 && frame < (long)pulse->count; frame++) {
        highest.beat = WB_MAX(highest.beat, pulse->frames[frame].beat);
        highest.downbeat = WB_MAX(highest.downbeat, pulse->frames[frame].downbeat);
    }
    return highest;
}

static double interpolate_beat_activation(const wb_pulse *pulse, double time) {
    double position = fmax(time * WB_SLOW_RATE, 0);
    size_t frame = (size_t)position;
    if (frame + 1 >= pulse->count)
        return 0;
    return wb_mix(pulse->frames[frame].beat, pulse->frames[frame + 1].beat, position - (double)frame);
}

double wb_pulse_on_grid(const wb_pulse *pulse, double phase, double period, double start, double end) {
    double sum = 0;
    long count = 0;
    for (long beat = lround(ceil((start - phase) / period)); phase + (double)beat * period <= end; beat++) {
        sum += interpolate_beat_activation(pulse, phase + (double)beat * period);
        count++;
    }
    return sum / (double)WB_MAX(count, 1);
}

static int compare_gaps(const void *a, const void *b) {
    const beat_gap *first = a;
    const beat_gap *second = b;
    if (first->seconds != second->seconds)
        return WB_COMPARE(first->seconds, second->seconds);
    return WB_COMPARE(first->weight, second->weight);
}

/* A weighted median. */
double wb_typical_period(const wb_mark *marks, size_t count) {
    size_t span = count > 2 * AVERAGED_GAP_BEATS ? AVERAGED_GAP_BEATS : 1;
    WB_LIST(beat_gap) gaps = {0};
    double total_weight = 0;
    for (size_t i = 0; i + span < count; i++) {
        beat_gap gap = {.seconds = (marks[i + span].time - marks[i].time) / (double)span};
        gap.weight = gap.seconds * (marks[i].weight + marks[i + span].weight + LEAST_GAP_EVIDENCE);
        total_weight += gap.weight;
        WB_PUSH(&gaps, gap);
    }
    WB_SORT(&gaps, compare_gaps);
    double period = 0;
    double weight_below = 0;
    for (size_t i = 0; i < gaps.count && weight_below < total_weight / 2; i++) {
        weight_below += gaps.items[i].weight;
        period = gaps.items[i].seconds;
    }
    WB_CLEAR(&gaps);
    return period;
}

static void add_bump(wb_pulse_frame *frames, size_t count, double time, double beat, double downbeat) {
    long centre = lround(time * WB_SLOW_RATE);
    long first = WB_MAX(centre - BUMP_REACH_FRAMES, 0);
    for (long frame = first; frame <= centre + BUMP_REACH_FRAMES && frame < (long)count; frame++) {
        double distance = (double)frame - time * WB_SLOW_RATE;
        double shape = fmax(1 - distance * distance / BUMP_SQUARED_WIDTH, 0);
        frames[frame].beat += (float)(beat * shape);
        frames[frame].downbeat += (float)(downbeat * shape);
    }
}

wb_pulse_frame *wb_pulse_from_analysis(const wb_analysis *analysis, size_t *count) {
    *count = (size_t)(analysis->track.duration * WB_SLOW_RATE) + 1;
    wb_pulse_frame *frames = WB_NEW(wb_pulse_frame, *count);
    WB_EACH (onset, &analysis->onsets) {
        bool kick = onset->drums[WB_DRUM_KICK];
        bool snare = onset->drums[WB_DRUM_SNARE];
        double height = kick || snare ? DRUM_ACTIVATION : ONSET_ACTIVATION;
        double downbeat_share = kick && !snare ? KICK_DOWNBEAT_SHARE : ONSET_DOWNBEAT_SHARE;
        double activation = onset->strength * height;
        add_bump(frames, *count, onset->time, activation, activation * downbeat_share);
    }
    WB_EACH (beat, &analysis->beats) {
        double activation = OLD_BEAT_ACTIVATION * beat->confidence;
        add_bump(frames, *count, beat->time, activation, beat->beat == 1 ? activation : 0);
    }
    return frames;
}
