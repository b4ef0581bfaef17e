/* Viterbi search over (frame of a beat, tempo), after Krebs, Böck and Widmer 2015: tempo changes only at
 * a beat and costs in proportion to the change. Here a beat may also stray from its tempo's period, so
 * a player's unevenness is not mistaken for a change of tempo. Scores and costs are natural logarithms of
 * odds. */
#include "analyzer/beats/tracker.h"

#include <assert.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"

/* Tempo 0 is the fastest. */
#define TEMPO_STEP 0.02      /* natural log of the ratio between neighbouring tempos */
#define TEMPO_STEP_COST 0.5F /* an octave costs as much as about eight missing beats */
/* One standard deviation of a beat's straying, as a share of the period. At fast tempos it has a floor,
 * because beats fall only on whole frames. */
#define STRAY_SHARE 0.025
#define LEAST_STRAY_FRAMES 0.7

/* A frame's activation is taken as a share of the local best. With about this share, a beat there gains
 * nothing and loses nothing. */
#define BREAK_EVEN_SHARE 0.36F
#define SHARE_FLOOR 0.04F      /* bounds what a beat on no activation loses */
#define CLEAR_PULSE 0.35F      /* where the local best is weaker, the evidence counts for less */
#define LEAST_LOCAL_BEST 1e-3F /* keeps a division safe */

/* Three activations that curve less than this have no top to interpolate. */
#define LEAST_CURVATURE 1e-4
/* A beat moves onto an onset within about a frame, whose time is more exact. */
#define SNAP_SECONDS 0.025

enum {
    TEMPOS = 83,       /* down to WB_SLOWEST_TRACKED_BPM */
    STRAYS = 5,        /* gaps that each tempo allows: its period, and two frames each way */
    RING_FRAMES = 128, /* more than the longest gap */
    /* The local best is that of half-second blocks, three each way. */
    LOCAL_BLOCK_FRAMES = WB_SLOW_RATE / 2,
    LOCAL_REACH_BLOCKS = 3,
};

/* The way back from a beat on one frame, for one tempo. */
typedef struct {
    uint8_t gap;   /* having arrived with this tempo: frames to the beat before, or 0 if this is the first */
    uint8_t tempo; /* to leave with this tempo: the best one to have arrived with */
} back_link;

typedef struct {
    int shortest_gap[TEMPOS]; /* frames */
    float stray_cost[TEMPOS][STRAYS];
    /* The best score of a beat on a recent frame, about to go on at each tempo. */
    float scores[RING_FRAMES][TEMPOS];
    back_link (*links)[TEMPOS]; /* for every frame */
} beat_search;

static float local_best(const float *block_bests, size_t block_count, size_t block) {
    size_t first = block - WB_MIN(block, (size_t)LOCAL_REACH_BLOCKS);
    float best = LEAST_LOCAL_BEST;
    for (size_t near = first; near <= block + LOCAL_REACH_BLOCKS && near < block_count; near++)
        best = WB_MAX(best, block_bests[near]);
    return best;
}

/* The log odds that each frame holds a beat. The caller frees it. */
static float *measure_gains(const wb_pulse *pulse) {
    size_t block_count = pulse->count / LOCAL_BLOCK_FRAMES + 1;
    float *block_bests = WB_NEW(float, block_count);
    for (size_t frame = 0; frame < pulse->count; frame++) {
        size_t block = frame / LOCAL_BLOCK_FRAMES;
        block_bests[block] = fmaxf(block_bests[block], pulse->frames[frame].beat);
    }
    float *gains = WB_NEW(float, pulse->count);
    for (size_t frame = 0; frame < pulse->count; frame++) {
        float best = local_best(block_bests, block_count, frame / LOCAL_BLOCK_FRAMES);
        float trust = fminf(best / CLEAR_PULSE, 1);
        float share = pulse->frames[frame].beat / best + SHARE_FLOOR;
        gains[frame] = trust * logf(share / BREAK_EVEN_SHARE);
    }
    wb_free(block_bests);
    return gains;
}

static void prepare_tempos(beat_search *search) {
    for (int tempo = 0; tempo < TEMPOS; tempo++) {
        double period_frames = 60 * WB_SLOW_RATE / WB_FASTEST_TRACKED_BPM * exp(tempo * TEMPO_STEP);
        double deviation_frames = fmax(STRAY_SHARE * period_frames, LEAST_STRAY_FRAMES);
        int shortest_gap = (int)lround(period_frames) - STRAYS / 2;
        assert(shortest_gap > 0 && shortest_gap + STRAYS <= RING_FRAMES);
        search->shortest_gap[tempo] = shortest_gap;
        for (int stray = 0; stray < STRAYS; stray++) {
            double deviations = (shortest_gap + stray - period_frames) / deviation_frames;
            search->stray_cost[tempo][stray] = (float)(0.5 * deviations * deviations);
        }
    }
}

/* The best way to arrive at a beat on this frame, for each tempo. A gap that reaches back before the track
 * makes this the first beat. */
static void score_arrivals(beat_search *search, size_t frame, float gain) {
    for (int tempo = 0; tempo < TEMPOS; tempo++) {
        float best_score = -INFINITY;
        size_t best_gap = 0;
        for (int stray = 0; stray < STRAYS; stray++) {
            size_t gap = (size_t)search->shortest_gap[tempo] + (size_t)stray;
            float earlier_score = gap > frame ? 0 : search->scores[(frame - gap) % RING_FRAMES][tempo];
            float score = earlier_score - search->stray_cost[tempo][stray];
            best_gap = score > best_score ? gap : best_gap;
            best_score = WB_MAX(score, best_score);
        }
        search->scores[frame % RING_FRAMES][tempo] = best_score + gain;
        search->links[frame][tempo] = (back_link){
            .gap = (uint8_t)(best_gap > frame ? 0 : best_gap),
            .tempo = (uint8_t)tempo,
        };
    }
}

static void try_tempo_step(float *scores, back_link *links, int from, int to) {
    float score = scores[from] - TEMPO_STEP_COST;
    if (score > scores[to]) {
        scores[to] = score;
        links[to].tempo = links[from].tempo;
    }
}

/* The cost is linear in the number of steps, so one pass each way finds every best change. */
static void score_tempo_changes(beat_search *search, size_t frame) {
    float *scores = search->scores[frame % RING_FRAMES];
    back_link *links = search->links[frame];
    for (int tempo = 1; tempo < TEMPOS; tempo++)
        try_tempo_step(scores, links, tempo - 1, tempo);
    for (int tempo = TEMPOS - 2; tempo >= 0; tempo--)
        try_tempo_step(scores, links, tempo + 1, tempo);
}

/* The top of the parabola through a frame's activation and its neighbours'. */
static double interpolated_time(const wb_pulse *pulse, size_t frame) {
    double time = (double)frame / WB_SLOW_RATE;
    if (frame == 0 || frame + 1 >= pulse->count)
        return time;
    double left = pulse->frames[frame - 1].beat;
    double middle = pulse->frames[frame].beat;
    double right = pulse->frames[frame + 1].beat;
    double curvature = 2 * middle - left - right;
    if (curvature > LEAST_CURVATURE)
        time += wb_clamp(0.5 * (right - left) / curvature, -1, 1) / WB_SLOW_RATE;
    return time;
}

static wb_mark mark_at(const wb_pulse *pulse, size_t frame) {
    wb_mark mark = {.time = interpolated_time(pulse, frame), .weight = pulse->frames[frame].beat};
    const wb_onset_list *onsets = pulse->onsets;
    size_t next = wb_first_onset_from(onsets, mark.time - SNAP_SECONDS);
    if (next < onsets->count && onsets->items[next].time < mark.time + SNAP_SECONDS)
        mark.time = onsets->items[next].time;
    return mark;
}

/* The last beat lies within one period of the end. */
static void find_last_beat(const beat_search *search, size_t frame_count, size_t *best_frame,
                           int *best_tempo) {
    float best_score = -INFINITY;
    for (int tempo = 0; tempo < TEMPOS; tempo++) {
        size_t period_frames = (size_t)search->shortest_gap[tempo] + STRAYS / 2;
        for (size_t back = 1; back <= period_frames && back <= frame_count; back++) {
            size_t frame = frame_count - back;
            float score = search->scores[frame % RING_FRAMES][tempo];
            if (score > best_score) {
                best_score = score;
                *best_frame = frame;
                *best_tempo = tempo;
            }
        }
    }
}

static void reverse_marks(wb_marks *marks) {
    for (size_t i = 0; i < marks->count / 2; i++) {
        size_t mirror = marks->count - 1 - i;
        wb_mark kept = marks->items[i];
        marks->items[i] = marks->items[mirror];
        marks->items[mirror] = kept;
    }
}

static void trace_back(const beat_search *search, const wb_pulse *pulse, wb_marks *marks) {
    size_t frame = 0;
    int tempo = 0;
    find_last_beat(search, pulse->count, &frame, &tempo);
    size_t gap;
    do {
        WB_PUSH(marks, mark_at(pulse, frame));
        tempo = search->links[frame][tempo].tempo;
        gap = search->links[frame][tempo].gap;
        assert(gap <= frame);
        frame -= gap;
    } while (gap > 0);
    reverse_marks(marks);
}

void wb_track_beats(const wb_pulse *pulse, wb_marks *marks) {
    assert(marks->count == 0);
    if (!pulse->count)
        return;
    beat_search *search = WB_NEW(beat_search, 1);
    search->links = wb_allocate(pulse->count, sizeof *search->links);
    prepare_tempos(search);
    float *gains = measure_gains(pulse);
    for (size_t frame = 0; frame < pulse->count; frame++) {
        score_arrivals(search, frame, gains[frame]);
        score_tempo_changes(search, frame);
    }
    trace_back(search, pulse, marks);
    wb_free(gains);
    wb_free(search->links);
    wb_free(search);
}
