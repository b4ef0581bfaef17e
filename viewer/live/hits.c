/* The listening model needs 0.18 s of what follows a hit, so it is too late to be used here. Instead, each
 * kind of hit has a range of frequency, and its flux is how far the bands in that range have risen over the
 * frames just before. A hit is told when the flux crosses a threshold, with no wait for its peak. A drum must
 * also be about as loud as its range has lately been, since every drum spills a little into the others'. */
#include "viewer/live/hits.h"

#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "viewer/live/frame_rate.h"

/* A band that is this far under the loud moments has nothing that can be heard. */
#define FLOOR_UNDER_LOUD_DB 50.0
/* Nor has one under this level, whatever else there is. */
#define LOWEST_FLOOR_DB (-90.0)

#define MEAN_FLUX_SECONDS 0.5
#define PEAK_FALL_DB_PER_SECOND 3.0 /* a drum's level is remembered through a bar or two */

enum {
    BANDS_PER_OCTAVE = 4,
    MOST_BANDS = 40,
    LAST_BIN = 372, /* 16 kHz */
    /* A rise is over the loudest of these frames, which span a cycle of the ripple that hum or a bass note
     * makes in so short a window. The very last frame is left out, since it may hold the start of the hit. */
    NEAREST_EARLIER_FRAME = 2,
    FARTHEST_EARLIER_FRAME = 5,
    KEPT_FRAMES = FARTHEST_EARLIER_FRAME + 1,
};

typedef struct {
    double low_hz, high_hz;
    double least_flux_db;    /* over the mean flux */
    double under_peak_db;    /* how far under the range's recent peak a hit may be */
    double under_loud_db;    /* and under the input's loud moments */
    double shortest_seconds; /* from one to the next */
} hit_rule;

/* Chosen for agreement with the listening model, on the tracks that docs/figures.md names. */
static const hit_rule rules[WB_EVENT_KINDS] = {
    [WB_EVENT_ONSET] = {30, 16000, 0.8, INFINITY, INFINITY, 0.06},
    [WB_EVENT_KICK] = {30, 140, 2.5, 10, 15, 0.1},
    [WB_EVENT_SNARE] = {1500, 8000, 2.5, 8, 30, 0.1},
    [WB_EVENT_HAT] = {7000, 16000, 2, 24, 45, 0.06},
};

typedef struct {
    int first_band, end_band;
    double mean_flux;
    double peak_db;
    double since_hit; /* seconds */
    bool is_rising;   /* the flux has been over its threshold since the last hit */
} range_state;

struct wb_hit_finder {
    int band_count;
    int first_bins[MOST_BANDS + 1];
    double levels[KEPT_FRAMES][MOST_BANDS]; /* in decibels, the newest first */
    range_state ranges[WB_EVENT_KINDS];
};

static int bands_under(const wb_hit_finder *finder, double hz) {
    int count = 0;
    while (count < finder->band_count && finder->first_bins[count] < hz * WB_HITS_WINDOW / WB_SAMPLE_RATE)
        count++;
    return count;
}

wb_hit_finder *wb_hit_finder_create(void) {
    wb_hit_finder *finder = WB_NEW(wb_hit_finder, 1);
    int bin = 1;
    while (bin < LAST_BIN) {
        finder->first_bins[finder->band_count++] = bin;
        bin = WB_MAX(bin + 1, (int)lround(bin * exp2(1.0 / BANDS_PER_OCTAVE)));
    }
    finder->first_bins[finder->band_count] = LAST_BIN;
    /* The levels start at 0 dB, so that what was sounding before the input was opened is no hit. */
    for (int kind = 0; kind < WB_EVENT_KINDS; kind++)
        finder->ranges[kind] = (range_state){
            .first_band = bands_under(finder, rules[kind].low_hz),
            .end_band = bands_under(finder, rules[kind].high_hz),
            .peak_db = LOWEST_FLOOR_DB,
            .since_hit = INFINITY,
        };
    return finder;
}

void wb_hit_finder_destroy(wb_hit_finder *finder) {
    wb_free(finder);
}

static double sum_bins(const wb_hit_finder *finder, const float *bins, int first_band, int end_band) {
    double power = 0;
    for (int bin = finder->first_bins[first_band]; bin < finder->first_bins[end_band]; bin++)
        power += bins[bin];
    return power;
}

/* The mean rise of a range's bands, in decibels. */
static double measure_flux(const wb_hit_finder *finder, const range_state *range, double floor_db) {
    double sum = 0;
    for (int band = range->first_band; band < range->end_band; band++) {
        double earlier = floor_db;
        for (int age = NEAREST_EARLIER_FRAME; age <= FARTHEST_EARLIER_FRAME; age++)
            earlier = fmax(earlier, finder->levels[age][band]);
        sum += fmax(finder->levels[0][band] - earlier, 0);
    }
    return sum / (range->end_band - range->first_band);
}

static bool step_range(range_state *range, const hit_rule *rule, double flux, double level_db,
                       double loud_db) {
    bool is_over = flux > rule->least_flux_db + range->mean_flux;
    bool is_loud =
        level_db > range->peak_db - rule->under_peak_db && level_db > loud_db - rule->under_loud_db;
    range->mean_flux = wb_follow(range->mean_flux, flux, MEAN_FLUX_SECONDS);
    range->peak_db = fmax(range->peak_db - PEAK_FALL_DB_PER_SECOND * WB_FRAME_SECONDS, level_db);
    range->since_hit += WB_FRAME_SECONDS;
    range->is_rising = range->is_rising && is_over;
    if (!is_over || !is_loud || range->is_rising || range->since_hit < rule->shortest_seconds)
        return false;
    range->since_hit = 0;
    range->is_rising = true;
    return true;
}

void wb_find_hits(wb_hit_finder *finder, const float *bins, double loud_db, bool hits[WB_EVENT_KINDS]) {
    memmove(finder->levels + 1, finder->levels, (KEPT_FRAMES - 1) * sizeof *finder->levels);
    for (int band = 0; band < finder->band_count; band++)
        finder->levels[0][band] = wb_power_decibels(sum_bins(finder, bins, band, band + 1));

    double floor_db = fmax(loud_db - FLOOR_UNDER_LOUD_DB, LOWEST_FLOOR_DB);
    for (int kind = 0; kind < WB_EVENT_KINDS; kind++) {
        range_state *range = &finder->ranges[kind];
        double level_db = wb_power_decibels(sum_bins(finder, bins, range->first_band, range->end_band));
        hits[kind] =
            step_range(range, &rules[kind], measure_flux(finder, range, floor_db), level_db, loud_db);
    }
}
