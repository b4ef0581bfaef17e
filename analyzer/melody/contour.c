/* A Viterbi search. A frame scores its pitch's salience as a share of the best nearby, and each change of
 * pitch has the same cost. So the way back needs only the leader of each frame, and where that leader took up
 * its pitch. */
#include "analyzer/melody/contour.h"

#include "analyzer/signal/rates.h"
#include "analyzer/signal/vector.h"
#include "base/numbers.h"
#include "base/statistics.h"

/* In frames of the best salience. More gives fewer and longer notes. */
#define CHANGE_COST 1.0F
/* A rest scores this, so a tone that is much weaker than the tune around it is accompaniment. */
#define REST_SCORE 0.25F
/* In a passage with no tune, the best nearby counts as at least this share of the track's typical best. */
#define LEAST_REFERENCE_SHARE 0.5
#define TYPICAL_QUANTILE 0.75
/* A tune keeps to a register. A pitch loses this share an octave from its centre, and more by the square. */
#define LOSS_AT_AN_OCTAVE 0.15
#define MOST_REGISTER_LOSS 0.5

enum {
    REST = 0, /* the state; no pitch has this index */
    LAST_PITCH = WB_PITCHES - 2,
    BLOCK_FRAMES = WB_SLOW_RATE / 2,
    /* In blocks each way: a second for the best nearby, and ten for the register. */
    REFERENCE_REACH = 2,
    REGISTER_REACH = 20,
};

/* Of the best pitch in each frame of a block. */
typedef struct {
    double mean_salience;
    double weight;         /* the sum of the squared saliences */
    double weighted_pitch; /* and of the pitches times those */
} block_summary;

typedef WB_LIST(block_summary) block_summaries;

typedef struct {
    float scale;                 /* from a salience to a score, in the present block */
    float worths[WB_PITCHES];    /* of each pitch, by its distance from the present register */
    float scores[WB_PITCHES];    /* less the leader's */
    uint32_t firsts[WB_PITCHES]; /* the frame on which each state was taken up */
} contour_search;

WB_VECTORISED static int best_pitch(const wb_salience *salience) {
    uint16_t best = 0;
    for (size_t pitch = 0; pitch < WB_PITCHES; pitch++)
        best = WB_MAX(best, salience->pitches[pitch]);
    int pitch = 0;
    while (salience->pitches[pitch] != best)
        pitch++;
    return pitch;
}

static block_summaries summarise_blocks(const wb_salience *saliences, size_t count) {
    block_summaries blocks = {0};
    for (size_t frame = 0; frame < count; frame++) {
        if (frame % BLOCK_FRAMES == 0)
            WB_PUSH(&blocks, (block_summary){0});
        block_summary *block = WB_LAST(&blocks);
        int pitch = best_pitch(&saliences[frame]);
        double salience = saliences[frame].pitches[pitch];
        block->mean_salience += salience / BLOCK_FRAMES;
        block->weight += salience * salience;
        block->weighted_pitch += salience * salience * pitch;
    }
    return blocks;
}

static double least_reference(const block_summaries *blocks) {
    wb_doubles means = {0};
    WB_EACH (block, blocks)
        WB_PUSH(&means, block->mean_salience);
    double typical = wb_quantile(means.items, means.count, TYPICAL_QUANTILE);
    WB_CLEAR(&means);
    return LEAST_REFERENCE_SHARE * typical + 1;
}

/* The sums over the blocks within `reach`, but the largest of their mean saliences. */
static block_summary summarise_near(const block_summaries *blocks, size_t index, size_t reach) {
    block_summary near = {0};
    for (size_t i = index - WB_MIN(index, reach); i <= index + reach && i < blocks->count; i++) {
        near.mean_salience = fmax(near.mean_salience, blocks->items[i].mean_salience);
        near.weight += blocks->items[i].weight;
        near.weighted_pitch += blocks->items[i].weighted_pitch;
    }
    return near;
}

static void enter_block(contour_search *search, const block_summaries *blocks, size_t index, double least) {
    search->scale = (float)(1 / fmax(summarise_near(blocks, index, REFERENCE_REACH).mean_salience, least));
    block_summary wide = summarise_near(blocks, index, REGISTER_REACH);
    double centre = wide.weighted_pitch / (wide.weight + 1);
    for (int pitch = 0; pitch < WB_PITCHES; pitch++) {
        double octaves = (pitch - centre) / WB_BANDS_PER_OCTAVE;
        search->worths[pitch] = (float)(1 - fmin(LOSS_AT_AN_OCTAVE * octaves * octaves, MOST_REGISTER_LOSS));
    }
}

/* Moves the search on by one frame, and returns its leader. */
WB_VECTORISED static int advance(contour_search *restrict search, const wb_salience *restrict salience,
                                 uint32_t frame) {
    float gains[WB_PITCHES] = {[REST] = fmaxf(REST_SCORE, search->scale * (float)salience->noise)};
    for (int pitch = 1; pitch <= LAST_PITCH; pitch++)
        gains[pitch] = search->scale * search->worths[pitch] * (float)wb_salience_near(salience, pitch);
    for (int state = 0; state < WB_PITCHES; state++) {
        bool changes = search->scores[state] <= -CHANGE_COST;
        search->firsts[state] = changes ? frame : search->firsts[state];
        search->scores[state] = WB_MAX(search->scores[state], -CHANGE_COST) + gains[state];
    }
    int leader = REST;
    float best_score = search->scores[REST];
    for (int pitch = 1; pitch <= LAST_PITCH; pitch++) {
        leader = search->scores[pitch] > best_score ? pitch : leader;
        best_score = WB_MAX(search->scores[pitch], best_score);
    }
    for (int state = 0; state < WB_PITCHES; state++)
        search->scores[state] -= best_score;
    return leader;
}

static int compare_firsts(const void *a, const void *b) {
    return WB_COMPARE(((const wb_held_pitch *)a)->first, ((const wb_held_pitch *)b)->first);
}

void wb_trace_contour(const wb_salience *saliences, size_t count, wb_contour *contour) {
    block_summaries blocks = summarise_blocks(saliences, count);
    double least = least_reference(&blocks);
    wb_held_pitch *leaders = WB_NEW(wb_held_pitch, count);
    contour_search search = {0};
    for (size_t frame = 0; frame < count; frame++) {
        if (frame % BLOCK_FRAMES == 0)
            enter_block(&search, &blocks, frame / BLOCK_FRAMES, least);
        int leader = advance(&search, &saliences[frame], (uint32_t)frame);
        leaders[frame] = (wb_held_pitch){.first = search.firsts[leader], .end = frame + 1, .pitch = leader};
    }
    for (size_t end = count; end > 0; end = leaders[end - 1].first)
        if (leaders[end - 1].pitch != REST)
            WB_PUSH(contour, leaders[end - 1]);
    WB_SORT(contour, compare_firsts);
    wb_free(leaders);
    WB_CLEAR(&blocks);
}
