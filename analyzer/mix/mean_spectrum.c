/* The spectrogram blurs a tone over about 20 Hz each way, so a bass note at 65 Hz would count as sub too. So
 * in each frame, the slope that runs down across an edge between two bands of the mix goes to the band that
 * has its top. */
#include "analyzer/mix/mean_spectrum.h"

#include "analyzer/signal/rates.h"
#include "analyzer/signal/spectrogram.h"

#define BIN_HZ ((double)WB_SAMPLE_RATE / WB_SPECTROGRAM_WINDOW)
#define BLUR_HZ (2 * BIN_HZ) /* a Hann window's main lobe, each way */

enum { FRAME_STRIDE = 3 }; /* the window is over four frames long, so those between add little to a mean */

/* One side of an edge, as bands of the spectrum. */
typedef struct {
    int nearest;
    int probe;    /* half a bin from the edge, where the two sides are compared */
    int farthest; /* that a tone on the other side can reach */
} edge_side;

typedef struct {
    double power_of_level[WB_SPECTRUM_LEVELS]; /* 0 for the floor, so that no EQ makes a sound of silence */
    double gains[WB_SPECTRUM_BANDS];           /* of the EQ and the tilt */
    edge_side below[WB_MIX_BANDS];             /* of each band's lower edge */
    edge_side above[WB_MIX_BANDS];
    double sums[WB_SPECTRUM_BANDS];  /* without the gains */
    double spilt_down[WB_MIX_BANDS]; /* over each lower edge, less what was spilt up, with the gains */
    size_t frames;
} accumulator;

int wb_mix_band_edge(int band) {
    return (int)ceil(wb_frequency_band(wb_mix_band_edges[band]));
}

static double tilt_of(int band) {
    return pow(10, -WB_USUAL_SLOPE * band / WB_BANDS_PER_OCTAVE / 10);
}

/* `direction` is -1 for the side below, and 1 for that above. */
static edge_side side_of(int band, int direction) {
    double hz = wb_mix_band_edges[band];
    int nearest = wb_mix_band_edge(band) - (direction < 0);
    int probe = (int)lround(wb_frequency_band(hz + direction * BIN_HZ / 2));
    int farthest = (int)lround(wb_frequency_band(hz + direction * BLUR_HZ));
    if (direction < 0)
        return (edge_side){nearest, WB_MIN(probe, nearest), WB_MIN(farthest, nearest)};
    return (edge_side){nearest, WB_MAX(probe, nearest), WB_MAX(farthest, nearest)};
}

static void prepare(accumulator *self, const wb_eq *eq) {
    for (int level = 1; level < WB_SPECTRUM_LEVELS; level++)
        self->power_of_level[level] =
            pow(10, (WB_SPECTRUM_FLOOR_DB + (double)level * WB_SPECTRUM_STEP_DB) / 10);
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
        self->gains[band] = pow(10, wb_eq_decibels(eq, wb_band_frequency(band)) / 10) * tilt_of(band);
    for (int band = 1; band < WB_MIX_BANDS; band++) {
        self->below[band] = side_of(band, -1);
        self->above[band] = side_of(band, 1);
    }
}

/* The power on one side of an edge, for as long as it falls away from the edge. */
static double measure_spill(const accumulator *self, const uint8_t *levels, edge_side side, int direction) {
    double power = 0;
    for (int band = side.nearest; band != side.farthest + direction; band += direction) {
        if (band != side.nearest && levels[band] > levels[band - direction])
            break;
        power += self->power_of_level[levels[band]] * self->gains[band];
    }
    return power;
}

static void add_frame(accumulator *self, const uint8_t *levels) {
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
        self->sums[band] += self->power_of_level[levels[band]];
    for (int band = 1; band < WB_MIX_BANDS; band++) {
        edge_side below = self->below[band];
        edge_side above = self->above[band];
        if (levels[above.probe] > levels[below.probe])
            self->spilt_down[band] += measure_spill(self, levels, below, -1);
        else if (levels[above.probe] < levels[below.probe])
            self->spilt_down[band] -= measure_spill(self, levels, above, 1);
    }
    self->frames++;
}

static wb_mean_spectrum take_means(const accumulator *self) {
    const double floor_power = pow(10, WB_SPECTRUM_FLOOR_DB / 10.0);
    double frames = fmax((double)self->frames, 1);
    wb_mean_spectrum mean = {0};
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
        mean.powers[band] = self->sums[band] * self->gains[band] / frames + floor_power * tilt_of(band);
    for (int band = 0; band < WB_MIX_BANDS; band++) {
        int first = wb_mix_band_edge(band);
        int end = wb_mix_band_edge(band + 1);
        double taken_by_next = band + 1 < WB_MIX_BANDS ? self->spilt_down[band + 1] : 0;
        double sum = (self->spilt_down[band] - taken_by_next) / frames;
        for (int own = first; own < end; own++)
            sum += mean.powers[own];
        mean.mix_bands[band] = fmax(sum / (end - first), floor_power);
    }
    return mean;
}

wb_mean_spectrum wb_measure_mean_spectrum(const wb_spectrum *spectrum, const wb_eq *eq,
                                          const wb_interval *passages, size_t count) {
    accumulator self = {0};
    prepare(&self, eq);
    for (size_t i = 0; i < count; i++) {
        size_t first = (size_t)wb_clamp(ceil(passages[i].low * WB_SLOW_RATE), 0, (double)spectrum->count);
        size_t end = (size_t)wb_clamp(ceil(passages[i].high * WB_SLOW_RATE), 0, (double)spectrum->count);
        for (size_t frame = first; frame < end; frame += FRAME_STRIDE)
            add_frame(&self, spectrum->items[frame].levels);
    }
    return take_means(&self);
}
