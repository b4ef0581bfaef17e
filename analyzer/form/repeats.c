/* A Viterbi search over how many bars back the music is copied from, with a state for new music. Keeping
 * a lag is free and changing it costs, so a returning passage maps onto its first hearing as a whole. */
#include "analyzer/form/repeats.h"

#include "base/numbers.h"
#include "base/statistics.h"

/* Distances are in units of the track's median distance between bars. */
#define NEW_MUSIC_DISTANCE 0.58F
#define CHANGE_COST 0.45F
#define LEAST_MEDIAN 6.0     /* so that in a track that is all one loop, small differences stay small */
#define SHORT_LAG_COST 0.06F /* of two equal matches, the one a phrase or more away says more */

enum { LONGEST_LAG = 400, PHRASE_BARS = 8, STATES = LONGEST_LAG + 1, MEDIAN_SAMPLES = 4096 };

static float *measure_distances(const wb_sketches *sketches) {
    float *distances = WB_NEW(float, sketches->count *STATES);
    wb_doubles samples = {0};
    size_t stride = sketches->count * WB_MIN(sketches->count, (size_t)STATES) / MEDIAN_SAMPLES | 1U,
           pairs = 0;
    for (size_t bar = 0; bar < sketches->count; bar++)
        for (size_t lag = 1; lag < STATES; lag++) {
            const wb_sketch *sketch = &sketches->items[bar];
            bool comparable = lag <= bar && !sketch->silent && !(sketch - lag)->silent;
            float distance =
                comparable ? wb_sketch_distance(sketch->detail, (sketch - lag)->detail, WB_SKETCH_DETAIL)
                           : INFINITY;
            distances[bar * STATES + lag] = distance;
            if (comparable && pairs++ % stride == 0)
                WB_PUSH(&samples, distance);
        }
    float median = (float)fmax(wb_quantile(samples.items, samples.count, 0.5), LEAST_MEDIAN);
    for (size_t i = 0; i < sketches->count * STATES; i++)
        distances[i] = i % STATES ? sqrtf(distances[i] / median) : NEW_MUSIC_DISTANCE;
    wb_free(samples.items);
    return distances;
}

void wb_find_repeats(const wb_sketches *sketches, wb_bar *bars) {
    float *distances = measure_distances(sketches), costs[STATES] = {0};
    uint16_t *came_from = WB_NEW(uint16_t, sketches->count * STATES);
    size_t best = 0;
    for (size_t bar = 0; bar < sketches->count; bar++) {
        size_t leader = best;
        float changed = costs[leader] + CHANGE_COST;
        for (size_t lag = 0; lag < STATES; lag++) {
            came_from[bar * STATES + lag] = (uint16_t)(changed < costs[lag] ? leader : lag);
            costs[lag] = WB_MIN(costs[lag], changed) + distances[bar * STATES + lag] +
                         (lag && lag < PHRASE_BARS ? SHORT_LAG_COST : 0);
            best = !lag || costs[lag] < costs[best] ? lag : best;
        }
    }
    for (size_t bar = sketches->count; bar--; best = came_from[bar * STATES + best]) {
        bars[bar].repeats = best ? (int)(bar + 1 - best) : 0;
        bars[bar].likeness =
            best ? wb_round(wb_clamp(1 - distances[bar * STATES + best], 0, 1), WB_CURVE_STEPS) : 0;
    }
    wb_free(came_from);
    wb_free(distances);
}
