#include "analyzer/recurrence.h"

#include "analyzer/signal/vector.h"
#include "base/numbers.h"

/* Added to the correlations that a mean is weighed by, so that a passage that hardly repeats has little say.
 */
#define CORRELATION_FLOOR 0.1F
/* Keeps a division safe. */
#define TINY_VARIANCE 1e-6F

enum {
    PASSAGE_FRAMES = 1600,
    /* From a quick beat to a slow bar. */
    SHORTEST_LAG = 20,
    LONGEST_LAG = 420,
    KEPT_LAGS = 4,
};

typedef struct {
    size_t frames;
    float correlation;
} repeat_lag;

/* Of the frame and its two neighbours, since a lag is seldom a whole number of frames. */
static float best_chance_near(const wb_features *features, size_t frame) {
    float best = 0;
    for (size_t near = frame - (frame > 0); near <= frame + 1 && near < features->events.count; near++)
        best = WB_MAX(best, features->events.items[near].chance[WB_EVENT_ONSET]);
    return best;
}

/* The values go on for LONGEST_LAG after the passage, as zeros. */
WB_VECTORISED static float correlate(const float *values, size_t lag) {
    wb_lanes sums = {0};
    for (size_t i = 0; i < PASSAGE_FRAMES; i += WB_VECTOR_LANES)
        sums += WB_LANES_AT(values + i) * WB_LANES_AT(values + i + lag);
    return wb_sum_lanes(&sums);
}

static void keep_if_strong(repeat_lag *kept, repeat_lag lag) {
    repeat_lag *weakest = kept;
    for (size_t i = 1; i < KEPT_LAGS; i++)
        if (kept[i].correlation < weakest->correlation)
            weakest = &kept[i];
    if (lag.correlation > weakest->correlation)
        *weakest = lag;
}

/* The highest summits of the autocorrelation of up to PASSAGE_FRAMES. `kept` starts zeroed. */
static void find_lags(const float *chances, size_t count, repeat_lag *kept) {
    float mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += chances[i];
    mean /= (float)count;
    float centred[PASSAGE_FRAMES + LONGEST_LAG] = {0};
    for (size_t i = 0; i < count; i++)
        centred[i] = chances[i] - mean;
    float variance = correlate(centred, 0) + TINY_VARIANCE;
    float correlations[LONGEST_LAG + 1];
    for (size_t lag = SHORTEST_LAG - 1; lag <= LONGEST_LAG; lag++)
        correlations[lag] = correlate(centred, lag) / variance;
    for (size_t lag = SHORTEST_LAG; lag < LONGEST_LAG; lag++)
        if (correlations[lag] >= correlations[lag - 1] && correlations[lag] > correlations[lag + 1])
            keep_if_strong(kept, (repeat_lag){lag, correlations[lag]});
}

static float recurrence_at(const float *chances, size_t count, const repeat_lag *lags, size_t frame) {
    float sum = 0;
    float total_weight = CORRELATION_FLOOR;
    for (const repeat_lag *lag = lags; lag < lags + KEPT_LAGS; lag++) {
        if (frame >= lag->frames) {
            sum += lag->correlation * chances[frame - lag->frames];
            total_weight += lag->correlation;
        }
        if (frame + lag->frames < count) {
            sum += lag->correlation * chances[frame + lag->frames];
            total_weight += lag->correlation;
        }
    }
    return sum / total_weight;
}

float *wb_measure_recurrence(const wb_features *features) {
    size_t count = features->events.count;
    float *chances = WB_NEW(float, count);
    for (size_t frame = 0; frame < count; frame++)
        chances[frame] = best_chance_near(features, frame);
    float *recurrences = WB_NEW(float, count);
    size_t heard = WB_MIN(count, (size_t)PASSAGE_FRAMES);
    for (size_t first = 0; first < count; first += PASSAGE_FRAMES) {
        repeat_lag lags[KEPT_LAGS] = {0};
        find_lags(chances + WB_MIN(first, count - heard), heard, lags); /* the last passage reaches back */
        for (size_t frame = first; frame < WB_MIN(first + PASSAGE_FRAMES, count); frame++)
            recurrences[frame] = recurrence_at(chances, count, lags, frame);
    }
    wb_free(chances);
    return recurrences;
}
