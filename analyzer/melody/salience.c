/* Harmonic summation (Hermes 1988). The sum is of roots of amplitudes, so that many harmonics count for more
 * than one loud one. Each is taken less the mean around it, so that noise and drums count for nothing. */
#include "analyzer/melody/salience.h"

#include <assert.h>

#include "analyzer/signal/rates.h"
#include "analyzer/signal/vector.h"
#include "base/numbers.h"

/* Each harmonic counts for this share of the one before, which keeps a pitch ahead of the octave under it. */
#define HARMONIC_WORTH 0.87
/* Bands count for less under this, or the bass line would be the tune. */
#define ROLL_OFF_HZ 300.0
/* A root grows tenfold in this many decibels. The amplitude itself would in 20. */
#define DB_PER_DECADE 30.0
/* The root at the spectrum's ceiling. It leaves room for a sum in 16 bits. */
#define ROOT_AT_CEILING 4000.0
/* The ripple of noise sums to less than this many times its mean root. */
#define NOISE_RIPPLE 1.3
/* A tune moves, and its accompaniment stays. So a band loses this share of its own mean over the last second.
 */
#define HABIT_SHARE 0.5F
#define HABIT_RATE (1.0F / WB_SLOW_RATE)
/* Keeps that mean from fading into subnormal numbers, which are slow. */
#define TINY_HABIT 1e-6F

enum {
    HARMONICS = 10,
    NEIGHBOUR_BANDS = 7, /* each way, that a band is compared with: three semitones */
    /* From the lowest pitch to the tenth harmonic of the highest, in whole vectors. */
    SUMMED_BANDS = WB_PITCHES + 96,
    FIRST_READ_BAND = WB_LOWEST_PITCH_BAND - NEIGHBOUR_BANDS,
    READ_BANDS = SUMMED_BANDS + 2 * NEIGHBOUR_BANDS,
};
_Static_assert(FIRST_READ_BAND + READ_BANDS <= WB_SPECTRUM_BANDS, "every harmonic is in the spectrum");

/* A harmonic lies between two bands, and takes from both. */
typedef struct {
    int bands_up;
    float lower_weight, upper_weight;
} harmonic;

typedef struct {
    float root_of_level[WB_SPECTRUM_LEVELS];
    float roll_off[SUMMED_BANDS];
    harmonic harmonics[HARMONICS];
} salience_meter;

static void prepare_meter(int ceiling, salience_meter *meter) {
    for (int level = 0; level < WB_SPECTRUM_LEVELS; level++) {
        double decibels = (double)(level - ceiling) * WB_SPECTRUM_STEP_DB;
        meter->root_of_level[level] = (float)(ROOT_AT_CEILING * pow(10, decibels / DB_PER_DECADE));
    }
    for (int i = 0; i < SUMMED_BANDS; i++) {
        double share = fmin(wb_band_frequency(WB_LOWEST_PITCH_BAND + i) / ROLL_OFF_HZ, 1);
        meter->roll_off[i] = (float)(share * share);
    }
    for (int i = 0; i < HARMONICS; i++) {
        double bands_up = WB_BANDS_PER_OCTAVE * log2(i + 1);
        double worth = pow(HARMONIC_WORTH, i);
        double upper_share = bands_up - floor(bands_up);
        meter->harmonics[i] = (harmonic){
            .bands_up = (int)bands_up,
            .lower_weight = (float)(worth * (1 - upper_share)),
            .upper_weight = (float)(worth * upper_share),
        };
        assert(meter->harmonics[i].bands_up + WB_PITCHES < SUMMED_BANDS);
    }
}

/* How far each band stands over its neighbours. Returns the mean root. */
WB_VECTORISED static float measure_excess(const salience_meter *meter, const float *restrict roots,
                                          float *restrict excess) {
    const size_t width = 2 * NEIGHBOUR_BANDS + 1;
    wb_lanes totals = {0};
    for (size_t band = 0; band < SUMMED_BANDS; band += WB_VECTOR_LANES) {
        wb_lanes around = {0};
        for (size_t near = 0; near < width; near++)
            around += WB_LANES_AT(roots + band + near);
        wb_lanes own = WB_LANES_AT(roots + band + NEIGHBOUR_BANDS);
        wb_lanes roll_off = WB_LANES_AT(meter->roll_off + band);
        *(wb_lanes *)(excess + band) = (own - around * (1 / (float)width)) * roll_off;
        totals += own * roll_off;
    }
    return wb_sum_lanes(&totals) / SUMMED_BANDS;
}

/* Also leaves out the bands that lie under their neighbours. */
WB_VECTORISED static void discount_habits(float *restrict habits, float *restrict excess) {
    for (size_t band = 0; band < SUMMED_BANDS; band++) {
        float own = WB_MAX(excess[band], 0.0F);
        habits[band] += (own - habits[band]) * HABIT_RATE + TINY_HABIT;
        excess[band] = WB_MAX(own - HABIT_SHARE * habits[band], 0.0F);
    }
}

WB_VECTORISED static void sum_harmonics(const salience_meter *meter, const float *restrict excess,
                                        uint16_t *restrict pitches) {
    float sums[WB_PITCHES] = {0};
    for (size_t i = 0; i < HARMONICS; i++) {
        harmonic own = meter->harmonics[i];
        const float *lower = excess + own.bands_up;
        for (size_t pitch = 0; pitch < WB_PITCHES; pitch++)
            sums[pitch] += own.lower_weight * lower[pitch] + own.upper_weight * lower[pitch + 1];
    }
    for (size_t pitch = 0; pitch < WB_PITCHES; pitch++)
        pitches[pitch] = (uint16_t)WB_MIN(sums[pitch], (float)UINT16_MAX);
}

wb_salience *wb_measure_salience(const wb_spectrum *spectrum, int ceiling) {
    salience_meter meter;
    prepare_meter(ceiling, &meter);
    float habits[SUMMED_BANDS] = {0};
    wb_salience *saliences = WB_NEW(wb_salience, spectrum->count);
    for (size_t frame = 0; frame < spectrum->count; frame++) {
        const uint8_t *levels = spectrum->items[frame].levels + FIRST_READ_BAND;
        float roots[READ_BANDS];
        for (size_t band = 0; band < READ_BANDS; band++)
            roots[band] = meter.root_of_level[levels[band]];
        float excess[SUMMED_BANDS];
        float mean_root = measure_excess(&meter, roots, excess);
        discount_habits(habits, excess);
        sum_harmonics(&meter, excess, saliences[frame].pitches);
        saliences[frame].noise = (uint16_t)fmin(NOISE_RIPPLE * mean_root, UINT16_MAX);
    }
    return saliences;
}
