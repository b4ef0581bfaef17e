#include "generator/select/swells.h"

/* A passage ends only once the intensity is back by this much, so that music which hovers at the threshold is
 * one passage and not dozens. */
#define HYSTERESIS 0.05

typedef struct {
    const wb_doubles *intensity;
    double threshold;
    int direction;
} crossing;

static bool is_beyond(const crossing *self, size_t index) {
    return (self->intensity->items[index] - self->threshold) * self->direction > 0;
}

static bool is_back(const crossing *self, size_t index) {
    return (self->intensity->items[index] - self->threshold) * self->direction < -HYSTERESIS;
}

static bool starts_passage(const crossing *self, size_t index) {
    if (!is_beyond(self, index))
        return false;
    for (size_t i = index; i > 0 && !is_back(self, i - 1); i--)
        if (is_beyond(self, i - 1))
            return false;
    return true;
}

wb_swells wb_find_swells(const wb_analysis *analysis, double threshold, int direction, wb_interval span) {
    crossing self = {&analysis->intensity, threshold, direction};
    double count = (double)analysis->intensity.count;
    size_t first = (size_t)wb_clamp(ceil(span.low * WB_INTENSITY_RATE), 0, count);
    size_t last = (size_t)wb_clamp(ceil(span.high * WB_INTENSITY_RATE), 0, count);
    wb_swells swells = {0};
    for (size_t start = first; start < last; start++) {
        if (!starts_passage(&self, start))
            continue;
        size_t end = start;
        while (end < analysis->intensity.count && !is_back(&self, end))
            end++;
        double end_seconds = fmin((double)end / WB_INTENSITY_RATE, analysis->track.duration);
        WB_PUSH(&swells, (wb_interval){(double)start / WB_INTENSITY_RATE, end_seconds});
    }
    return swells;
}
