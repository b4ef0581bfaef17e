/* The mid is half the sum of the channels, and the side half their difference. So the mid's and the side's
 * powers add up to the mean of the channels', and differ by the mean product of the channels, which gives the
 * correlation. */
#include "analyzer/mix/stereo.h"

/* A band with under this share of the mix's power (60 dB less) holds only noise and what spills from others.
 */
#define LEAST_BAND_SHARE 1e-6
/* -80 dB, where a full-scale sine is 0: dither is unrelated in the two channels, but is no stereo. */
#define SILENT_POWER 1e-8
/* The same for one frame, at -60 dB: a reverb's tail may wander out of phase unheard. */
#define QUIET_FRAME_POWER 1e-6
/* A frame cancels if a mono speaker loses this share of it, which is 6 dB. */
#define OPPOSITE_WIDTH 0.75
/* A shorter passage that cancels may be an effect. */
#define SHORTEST_OPPOSITE_SECONDS 2.0

static double mean_power(const wb_stereo_powers *powers) {
    return (powers->left + powers->right) / 2;
}

static double mean_product(const wb_stereo_powers *powers) {
    return mean_power(powers) - 2 * powers->side;
}

static wb_stereo_powers sum_bins(const wb_long_frame *frame, double low_hz, double high_hz) {
    wb_stereo_powers sums = {0};
    size_t end = wb_long_bin_at(high_hz);
    for (size_t bin = wb_long_bin_at(low_hz); bin < end; bin++) {
        sums.left += frame->left[bin];
        sums.right += frame->right[bin];
        sums.side += frame->side[bin];
    }
    return sums;
}

static void add_powers(wb_stereo_powers *total, const wb_stereo_powers *part, double time) {
    total->left += part->left;
    total->right += part->right;
    total->side += part->side;
    if (-mean_product(part) > total->most_cancelled) {
        total->most_cancelled = -mean_product(part);
        total->worst_time = time;
    }
}

static double length_of(wb_interval seconds) {
    return seconds.high - seconds.low;
}

static void follow_opposite_passage(wb_stereo_meter *meter, const wb_stereo_powers *powers, double time) {
    double power = mean_power(powers);
    bool cancels = power > QUIET_FRAME_POWER && powers->side > OPPOSITE_WIDTH * power;
    meter->opposite.high = time;
    if (!cancels)
        meter->opposite.low = time;
    if (length_of(meter->opposite) > length_of(meter->longest_opposite))
        meter->longest_opposite = meter->opposite;
}

void wb_stereo_meter_add(wb_stereo_meter *meter, const wb_long_frame *frame) {
    wb_stereo_powers all = {0};
    for (int band = 0; band < WB_MIX_BANDS; band++) {
        wb_stereo_powers powers = sum_bins(frame, wb_mix_band_edges[band], wb_mix_band_edges[band + 1]);
        add_powers(&meter->bands[band], &powers, frame->time);
        add_powers(&all, &powers, frame->time);
    }
    add_powers(&meter->whole, &all, frame->time);
    follow_opposite_passage(meter, &all, frame->time);
    meter->frame_count++;
}

/* With one channel silent there is nothing to correlate, and the correlation is 0. */
static wb_stereo_image image_of(const wb_stereo_powers *powers, double least_power) {
    double power = mean_power(powers);
    if (power <= least_power)
        return (wb_stereo_image){0};
    bool is_one_sided = fmin(powers->left, powers->right) < LEAST_BAND_SHARE * power;
    double correlation = is_one_sided ? 0 : mean_product(powers) / sqrt(powers->left * powers->right);
    return (wb_stereo_image){
        .has_sound = true,
        .correlation = wb_round(wb_clamp(correlation, -1, 1), WB_CURVE_STEPS),
        .width = wb_round(wb_clamp(powers->side / power, 0, 1), WB_CURVE_STEPS),
        .worst_time = wb_round(powers->worst_time, WB_CURVE_STEPS),
    };
}

wb_stereo wb_stereo_meter_read(const wb_stereo_meter *meter) {
    double silence = SILENT_POWER * (double)meter->frame_count;
    wb_stereo stereo = {
        .whole = image_of(&meter->whole, silence),
        .has_opposite_passage = length_of(meter->longest_opposite) >= SHORTEST_OPPOSITE_SECONDS,
        .opposite_start = wb_round(meter->longest_opposite.low, WB_CURVE_STEPS),
        .opposite_end = wb_round(meter->longest_opposite.high, WB_CURVE_STEPS),
    };
    double least_side = LEAST_BAND_SHARE * mean_power(&meter->whole);
    if (stereo.whole.has_sound)
        stereo.left_over_right =
            wb_round(10 * log10(fmax(meter->whole.left, least_side) / fmax(meter->whole.right, least_side)),
                     WB_DECIBEL_STEPS);
    double least_power = fmax(LEAST_BAND_SHARE * mean_power(&meter->whole), silence);
    for (int band = 0; band < WB_MIX_BANDS; band++)
        stereo.bands[band] = image_of(&meter->bands[band], least_power);
    return stereo;
}
