/* Small arithmetic that gives the same bits everywhere: nothing here calls a transcendental. */
#ifndef WB_BASE_NUMBERS_H
#define WB_BASE_NUMBERS_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#define WB_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WB_MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, for sorting. */
#define WB_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct {
    double low, high;
} wb_interval;

/* Both ends count as inside. */
static inline bool wb_interval_holds(wb_interval interval, double value) {
    return value >= interval.low && value <= interval.high;
}

static inline double wb_clamp(double value, double low, double high) {
    if (value < low)
        return low;
    return value > high ? high : value;
}

/* Linear interpolation: `from` at a share of 0, and `to` at 1. */
static inline double wb_mix(double from, double to, double share) {
    return from + (to - from) * share;
}

static inline double wb_smoothstep(double share) {
    return share * share * (3 - 2 * share);
}

static inline double wb_smootherstep(double share) {
    return share * share * share * (share * (6 * share - 15) + 10);
}

/* The nearest multiple of 1 / scale, as a JSON reader would get it back. Never minus zero. */
static inline double wb_round(double value, double scale) {
    return round(value * scale) / scale + 0.0;
}

/* Evenly spaced values, joined by straight lines and held beyond both ends. */
static inline double wb_sample_at(const double *values, size_t count, double index) {
    if (!count)
        return 0;
    if (!(index > 0))
        return values[0];
    if (index >= (double)(count - 1))
        return values[count - 1];
    size_t whole = (size_t)index;
    return wb_mix(values[whole], values[whole + 1], index - (double)whole);
}

/* How many records have a key below `key`. They are sorted by the double at `first_key`, and lie
 * `stride` bytes apart. */
static inline size_t wb_count_below(const double *first_key, size_t count, size_t stride, double key) {
    size_t low = 0;
    size_t high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (*(const double *)((const char *)first_key + middle * stride) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The index of the first record whose `field` is at least `key`, or `count`. */
#define WB_FIRST_FROM(records, count, field, key) \
    ((count) ? wb_count_below(&(records)[0].field, count, sizeof *(records), key) : 0)

#endif
