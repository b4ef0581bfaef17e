/* A Viterbi search over each bar's lag: how many bars back its music is copied from, or 0 for new music.
 * Keeping a lag is free and changing it costs, so a returning passage maps onto its first hearing
 * as a whole. */
#include "analyzer/form/repeats.h"

#include "base/host.h"
#include "base/numbers.h"
#include "base/statistics.h"

/* Costs and distances are in units of the track's median distance between bars. */
#define NEW_MUSIC_DISTANCE 0.58F /* a match must be nearer than this; more finds looser repeats */
#define CHANGE_COST 0.45F        /* more needs a longer run of matches to count as a repeat */
#define SHORT_LAG_COST 0.06F     /* of two equal matches, the one a phrase or more away says more */
/* In squared decibels: so that in a track that is all one loop, small differences stay small. */
#define LEAST_MEDIAN 6.0

enum {
    NEW_MUSIC = 0,
    LONGEST_LAG = 400, /* bars; it keeps the work in proportion to the track's length */
    LAGS = LONGEST_LAG + 1,
    PHRASE_BARS = 8,
    MEDIAN_SAMPLES = 4096, /* roughly how many distances the median is taken from */
};

typedef struct {
    const wb_bar_profiles *profiles;
    float *distances;
} distance_job;

static void measure_row(void *context, size_t bar) {
    const distance_job *job = context;
    const wb_bar_profile *profile = &job->profiles->items[bar];
    float *row = job->distances + bar * LAGS;
    size_t unmeasured = WB_MIN(bar, (size_t)LONGEST_LAG); /* the lags up to this */
    for (; unmeasured >= WB_BARS_AT_ONCE; unmeasured -= WB_BARS_AT_ONCE) {
        float distances[WB_BARS_AT_ONCE];
        wb_detail_distances(profile, profile - unmeasured, distances);
        for (size_t i = 0; i < WB_BARS_AT_ONCE; i++)
            row[unmeasured - i] = distances[i];
    }
    for (size_t lag = 1; lag <= unmeasured; lag++)
        row[lag] = wb_profile_distance(profile->detail, (profile - lag)->detail, WB_PROFILE_DETAIL_SIZE);
    for (size_t lag = 1; lag < LAGS; lag++)
        if (lag > bar || profile->silent || (profile - lag)->silent)
            row[lag] = INFINITY;
}

/* A row of LAGS distances for each bar, infinite where two bars cannot be compared. The caller frees it. */
static float *measure_distances(const wb_bar_profiles *profiles, int threads) {
    size_t size = profiles->count * LAGS;
    float *distances = WB_NEW(float, size);
    wb_host_parallel_for(profiles->count, threads, measure_row, &(distance_job){profiles, distances});

    /* The stride is odd, so that the samples do not keep to even lags. */
    size_t stride = (profiles->count * WB_MIN(profiles->count, (size_t)LAGS) / MEDIAN_SAMPLES) | 1U;
    wb_doubles samples = {0};
    size_t pairs = 0;
    for (size_t i = 0; i < size; i++) {
        if (i % LAGS == NEW_MUSIC || isinf(distances[i]))
            continue;
        if (pairs % stride == 0)
            WB_PUSH(&samples, distances[i]);
        pairs++;
    }
    float median = (float)fmax(wb_quantile(samples.items, samples.count, 0.5), LEAST_MEDIAN);
    WB_CLEAR(&samples);

    for (size_t bar = 0; bar < profiles->count; bar++) {
        float *row = distances + bar * LAGS;
        row[NEW_MUSIC] = NEW_MUSIC_DISTANCE;
        for (size_t lag = 1; lag < LAGS; lag++)
            row[lag] = sqrtf(row[lag] / median);
    }
    return distances;
}

/* Moves the costs on by one bar. `leader` is the cheapest lag so far, and the new one is returned. */
static size_t advance_costs(float costs[LAGS], size_t leader, const float *distances, uint16_t *came_from) {
    float cost_of_changing = costs[leader] + CHANGE_COST;
    size_t cheapest = 0;
    for (size_t lag = 0; lag < LAGS; lag++) {
        bool changes = cost_of_changing < costs[lag];
        came_from[lag] = (uint16_t)(changes ? leader : lag);
        costs[lag] = WB_MIN(costs[lag], cost_of_changing) + distances[lag];
        if (lag != NEW_MUSIC && lag < PHRASE_BARS)
            costs[lag] += SHORT_LAG_COST;
        if (costs[lag] < costs[cheapest])
            cheapest = lag;
    }
    return cheapest;
}

void wb_find_repeats(const wb_bar_profiles *profiles, int threads, wb_bar *bars) {
    float *distances = measure_distances(profiles, threads);
    uint16_t *came_from = WB_NEW(uint16_t, profiles->count * LAGS);
    float costs[LAGS] = {0};
    size_t lag = NEW_MUSIC;
    for (size_t bar = 0; bar < profiles->count; bar++)
        lag = advance_costs(costs, lag, distances + bar * LAGS, came_from + bar * LAGS);

    for (size_t number = profiles->count; number > 0; number--) {
        size_t bar = number - 1;
        bars[bar].repeats = 0;
        bars[bar].likeness = 0;
        if (lag != NEW_MUSIC) {
            bars[bar].repeats = (int)(number - lag);
            bars[bar].likeness = wb_round(wb_clamp(1 - distances[bar * LAGS + lag], 0, 1), WB_CURVE_STEPS);
        }
        lag = came_from[bar * LAGS + lag];
    }
    wb_free(came_from);
    wb_free(distances);
}
