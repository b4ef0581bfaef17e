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
    TEMPOS = 83, /* down to WB_SLOWEST_TRACKED_BPM */
    STRAYS = 5,  /* gaps that each tempo allows: its period, and two frames each way */
    LONGEST_GAP_FRAMES = 80,
    /* No gap is as short as a batch, so its frames do not depend on each other, and are scored side by side.
     */
    BATCH_FRAMES = WB_VECTOR_LANES,
    PAGE_FRAMES = 32 * BATCH_FRAMES, /* few enough for their scores to stay in the processor's cache */
    LOOK_BACK_FRAMES = STRAYS - 1,
    CARRIED_FRAMES = LOOK_BACK_FRAMES + LONGEST_GAP_FRAMES, /* from one page to the next */
    /* The local best is that of half-second blocks, three each way. */
    LOCAL_BLOCK_FRAMES = WB_SLOW_RATE / 2,
    LOCAL_REACH_BLOCKS = 3,
};

/* The ways back from a beat on each frame of a batch, for each tempo. */
typedef struct {
    /* Having arrived with this tempo: how far its gap was over the shortest. */
    uint8_t strays[TEMPOS][BATCH_FRAMES];
    /* To leave with this tempo: the best one to have arrived with. */
    uint8_t tempos[TEMPOS][BATCH_FRAMES];
} back_links;

typedef int32_t lane_choices __attribute__((vector_size(BATCH_FRAMES * sizeof(int32_t))));
typedef uint8_t lane_bytes __attribute__((vector_size(BATCH_FRAMES), aligned(1), may_alias));

/* For each frame of a batch: the best score so far, and the choice that gave it. */
typedef struct {
    wb_lanes scores;
    lane_choices choices;
} best_lanes;

typedef struct {
    int shortest_gap[TEMPOS]; /* frames */
    float stray_cost[STRAYS][TEMPOS];
    /* The best score of a recent beat that goes on at each tempo. It is filed under the first frame on which
     * the next beat may come, so that a batch reads it in one run. Zeros stand for beats before the track. */
    float due[TEMPOS][PAGE_FRAMES + CARRIED_FRAMES];
    size_t page_start; /* the frame that is filed at LOOK_BACK_FRAMES */
    back_links *links; /* for every batch */
} beat_search;

static float local_best(const float *block_bests, size_t block_count, size_t block) {
    size_t first = block - WB_MIN(block, (size_t)LOCAL_REACH_BLOCKS);
    float best = LEAST_LOCAL_BEST;
    for (size_t near = first; near <= block + LOCAL_REACH_BLOCKS && near < block_count; near++)
        best = WB_MAX(best, block_bests[near]);
    return best;
}

/* The log odds that each frame holds a beat, and zeros to fill the last batch. The caller frees it. */
static float *measure_gains(const wb_pulse *pulse) {
    size_t block_count = pulse->count / LOCAL_BLOCK_FRAMES + 1;
    float *block_bests = WB_NEW(float, block_count);
    for (size_t frame = 0; frame < pulse->count; frame++) {
        size_t block = frame / LOCAL_BLOCK_FRAMES;
        block_bests[block] = fmaxf(block_bests[block], pulse->frames[frame].beat);
    }
    float *gains = WB_NEW(float, pulse->count + BATCH_FRAMES);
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
        assert(shortest_gap >= BATCH_FRAMES && shortest_gap <= LONGEST_GAP_FRAMES);
        search->shortest_gap[tempo] = shortest_gap;
        for (int stray = 0; stray < STRAYS; stray++) {
            double deviations = (shortest_gap + stray - period_frames) / deviation_frames;
            search->stray_cost[stray][tempo] = (float)(0.5 * deviations * deviations);
        }
    }
}

static size_t due_column(const beat_search *search, size_t frame) {
    return frame + LOOK_BACK_FRAMES - search->page_start;
}

static void turn_page(beat_search *search) {
    for (int tempo = 0; tempo < TEMPOS; tempo++)
        memcpy(search->due[tempo], search->due[tempo] + PAGE_FRAMES, CARRIED_FRAMES * sizeof(float));
    search->page_start += PAGE_FRAMES;
}

/* Takes the rival's lanes that score higher. */
static inline void keep_better(best_lanes *best, const best_lanes *rival) {
    lane_choices is_better = rival->scores > best->scores;
    lane_choices score_bits =
        (is_better & (lane_choices)rival->scores) | (~is_better & (lane_choices)best->scores);
    best->scores = (wb_lanes)score_bits;
    best->choices = (is_better & rival->choices) | (~is_better & best->choices);
}

/* The best way to arrive at a beat on each frame of the batch, for each tempo. */
WB_VECTORISED static void score_arrivals(beat_search *search, size_t frame, const float *gains,
                                         best_lanes *best) {
    const lane_choices zeros = {0};
    back_links *links = &search->links[frame / BATCH_FRAMES];
    for (int tempo = 0; tempo < TEMPOS; tempo++) {
        const float *due = &search->due[tempo][due_column(search, frame)];
        best_lanes arrival = {WB_LANES_AT(due) - search->stray_cost[0][tempo], zeros};
        for (int stray = 1; stray < STRAYS; stray++) {
            best_lanes later = {WB_LANES_AT(due - stray) - search->stray_cost[stray][tempo], zeros + stray};
            keep_better(&arrival, &later);
        }
        *(lane_bytes *)links->strays[tempo] = __builtin_convertvector(arrival.choices, lane_bytes);
        best[tempo] = (best_lanes){arrival.scores + WB_LANES_AT(gains), zeros + tempo};
    }
}

static inline void reach_from_neighbour(best_lanes *best, const best_lanes *neighbour) {
    best_lanes changed = {neighbour->scores - TEMPO_STEP_COST, neighbour->choices};
    keep_better(best, &changed);
}

/* The cost of a change is linear in the number of steps, so one pass each way finds every best change. */
WB_VECTORISED static void score_departures(beat_search *search, size_t frame, best_lanes *best) {
    for (int tempo = 1; tempo < TEMPOS; tempo++)
        reach_from_neighbour(&best[tempo], &best[tempo - 1]);
    for (int tempo = TEMPOS - 2; tempo >= 0; tempo--)
        reach_from_neighbour(&best[tempo], &best[tempo + 1]);
    back_links *links = &search->links[frame / BATCH_FRAMES];
    for (int tempo = 0; tempo < TEMPOS; tempo++) {
        size_t column = due_column(search, frame + (size_t)search->shortest_gap[tempo]);
        *(wb_lanes *)&search->due[tempo][column] = best[tempo].scores;
        *(lane_bytes *)links->tempos[tempo] = __builtin_convertvector(best[tempo].choices, lane_bytes);
    }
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
            float score = search->due[tempo][due_column(search, frame + (size_t)search->shortest_gap[tempo])];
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
        const back_links *links = &search->links[frame / BATCH_FRAMES];
        tempo = links->tempos[tempo][frame % BATCH_FRAMES];
        size_t gap = (size_t)search->shortest_gap[tempo] + links->strays[tempo][frame % BATCH_FRAMES];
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
    search->links = wb_allocate(pulse->count / BATCH_FRAMES + 1, sizeof *search->links);
    prepare_tempos(search);
    float *gains = measure_gains(pulse);
    for (size_t frame = 0; frame < pulse->count; frame += BATCH_FRAMES) {
        if (frame == search->page_start + PAGE_FRAMES)
            turn_page(search);
        best_lanes best[TEMPOS];
        score_arrivals(search, frame, &gains[frame], best);
        score_departures(search, frame, best);
    }
    trace_back(search, pulse, marks);
    wb_free(gains);
    wb_free(search->links);
    wb_free(search);
}
