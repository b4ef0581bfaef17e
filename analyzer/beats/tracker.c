/* Viterbi search over (frame of a beat, tempo), after Krebs, Böck and Widmer 2015: tempo changes only at
 * a beat and costs in proportion to the change. Here a beat may also stray from its tempo's period, so
 * a player's unevenness is not mistaken for a change of tempo. Scores and costs are natural logarithms of
 * odds. */
#include "analyzer/beats/tracker.h"

#include <assert.h>

#include "analyzer/signal/rates.h"
#include "analyzer/signal/vector.h"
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

/* The ways back from a beat on one frame, for each tempo. */
typedef struct {
    uint8_t strays[TEMPOS]; /* having arrived with this tempo: how far its gap was over the shortest */
    uint8_t tempos[TEMPOS]; /* to leave with this tempo: the best one to have arrived with */
} back_links;

typedef struct {
    int shortest_gap[TEMPOS]; /* frames */
    float stray_cost[STRAYS][TEMPOS];
    /* The best score of a recent beat that goes on at each tempo. It is filed under the first frame on which
     * the next beat may come, so that arrivals read whole rows. Zeros stand for beats before the track. */
    float due[RING_FRAMES][TEMPOS];
    back_links *links; /* for every frame */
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
            search->stray_cost[stray][tempo] = (float)(0.5 * deviations * deviations);
        }
    }
}

/* The best way to arrive at a beat on this frame, for each tempo. */
WB_VECTORISED static void score_arrivals(beat_search *restrict search, size_t frame, float gain,
                                         float *restrict scores) {
    int best_strays[TEMPOS] = {0};
    for (int tempo = 0; tempo < TEMPOS; tempo++)
        scores[tempo] = -INFINITY;
    for (int stray = 0; stray < STRAYS; stray++) {
        const float *due = search->due[(frame + RING_FRAMES - (size_t)stray) % RING_FRAMES];
        for (int tempo = 0; tempo < TEMPOS; tempo++) {
            float score = due[tempo] - search->stray_cost[stray][tempo];
            best_strays[tempo] = score > scores[tempo] ? stray : best_strays[tempo];
            scores[tempo] = WB_MAX(score, scores[tempo]);
        }
    }
    uint8_t *strays = search->links[frame].strays;
    for (int tempo = 0; tempo < TEMPOS; tempo++) {
        scores[tempo] += gain;
        strays[tempo] = (uint8_t)best_strays[tempo];
    }
}

/* Lets each tempo, from `first` on in one direction, be reached from the one before it. */
static void sweep_tempos(float *restrict scores, uint8_t *restrict sources, int first, int direction) {
    float score = scores[first];
    int source = sources[first];
    for (int tempo = first + direction; tempo >= 0 && tempo < TEMPOS; tempo += direction) {
        float changed = score - TEMPO_STEP_COST;
        int own_source = sources[tempo];
        source = changed > scores[tempo] ? source : own_source;
        score = WB_MAX(changed, scores[tempo]);
        scores[tempo] = score;
        sources[tempo] = (uint8_t)source;
    }
}

static size_t due_row(const beat_search *search, size_t frame, int tempo) {
    return (frame + (size_t)search->shortest_gap[tempo]) % RING_FRAMES;
}

/* The cost of a change is linear in the number of steps, so one pass each way finds every best change. */
static void score_departures(beat_search *search, size_t frame, float *scores) {
    uint8_t *sources = search->links[frame].tempos;
    for (int tempo = 0; tempo < TEMPOS; tempo++)
        sources[tempo] = (uint8_t)tempo;
    sweep_tempos(scores, sources, 0, 1);
    sweep_tempos(scores, sources, TEMPOS - 1, -1);
    for (int tempo = 0; tempo < TEMPOS; tempo++)
        search->due[due_row(search, frame, tempo)][tempo] = scores[tempo];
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
            float score = search->due[due_row(search, frame, tempo)][tempo];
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
    while (true) {
        WB_PUSH(marks, mark_at(pulse, frame));
        tempo = search->links[frame].tempos[tempo];
        size_t gap = (size_t)search->shortest_gap[tempo] + search->links[frame].strays[tempo];
        if (gap > frame)
            break;
        frame -= gap;
    }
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
        float scores[TEMPOS];
        score_arrivals(search, frame, gains[frame], scores);
        score_departures(search, frame, scores);
    }
    trace_back(search, pulse, marks);
    wb_free(gains);
    wb_free(search->links);
    wb_free(search);
}
