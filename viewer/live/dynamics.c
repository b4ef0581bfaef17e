#include "viewer/live/dynamics.h"

#include "base/numbers.h"
#include "viewer/live/frame_rate.h"
#include "viewer/live/gain.h"
#include "viewer/live/hits.h"

/* As viewer/music/signals.h defines the signals. */
#define RECENT_SECONDS 0.25 /* a running mean remembers for about twice its time constant */
#define ORDINARY_SECONDS 2.0
#define INTENSITY_SECONDS 1.0

/* A band is judged against at least this amplitude, 20 dB under where the gain puts loud music. So hum is not
 * called ordinary, and the first sound after silence is not a thousand times that. The treble is fainter. */
static const double least_amplitudes[WB_BAND_KINDS] = {0.03, 0.03, 0.004};
#define HIGHEST_RATIO 4.0

#define LEVEL_RANGE_DB 30.0 /* as a track's envelopes have */
#define LOUDEST_SECONDS 20.0

/* Intensity is 0 this far under the loud moments: between the least and the most that a track's has. */
#define INTENSITY_RANGE_DB 20.0
#define BUSYNESS_SHARE 0.2
#define BUSIEST_ONSET_RATE 8.0 /* sixteenths at 120 BPM */

/* The bands meet near 200 Hz and 2.5 kHz, as a track's do. */
static const int edge_bins[WB_BAND_KINDS + 1] = {1, 5, 58, WB_HITS_WINDOW / 2};

/* The bins of a sine add up to three times its mean square. */
#define BINS_OVER_MEAN_SQUARE 3.0

typedef struct {
    float ratio, recent_ratio, level;
} band_signals;

static band_signals step_band(wb_live_dynamics *dynamics, int band, double amplitude) {
    dynamics->recent[band] = wb_follow(dynamics->recent[band], amplitude, RECENT_SECONDS);
    dynamics->ordinary[band] = wb_follow(dynamics->ordinary[band], amplitude, ORDINARY_SECONDS);
    dynamics->loudest[band] = fmax(wb_follow(dynamics->loudest[band], 0, LOUDEST_SECONDS), amplitude);

    double ordinary = fmax(dynamics->ordinary[band], least_amplitudes[band]);
    double share = amplitude / fmax(dynamics->loudest[band], HIGHEST_RATIO * least_amplitudes[band]);
    return (band_signals){
        .ratio = (float)fmin(amplitude / ordinary, HIGHEST_RATIO),
        .recent_ratio = (float)fmin(dynamics->recent[band] / ordinary, HIGHEST_RATIO),
        .level = (float)wb_clamp(1 + wb_power_decibels(share * share) / LEVEL_RANGE_DB, 0, 1),
    };
}

static void step_intensity(wb_live_dynamics *dynamics, double onset_rate) {
    double power = 0;
    for (int band = 0; band < WB_BAND_KINDS; band++)
        power += dynamics->recent[band] * dynamics->recent[band];
    double loudness = wb_clamp(1 + (wb_power_decibels(power) - WB_GAIN_TARGET_DB) / INTENSITY_RANGE_DB, 0, 1);
    double busyness = fmin(onset_rate / BUSIEST_ONSET_RATE, 1);
    dynamics->intensity =
        wb_follow(dynamics->intensity, wb_mix(loudness, busyness, BUSYNESS_SHARE), INTENSITY_SECONDS);
}

void wb_live_dynamics_step(wb_live_dynamics *dynamics, const float *bins, double gain_db, double onset_rate,
                           wb_signals *signals) {
    band_signals bands[WB_BAND_KINDS];
    for (int band = 0; band < WB_BAND_KINDS; band++) {
        double power = 0;
        for (int bin = edge_bins[band]; bin < edge_bins[band + 1]; bin++)
            power += bins[bin];
        bands[band] = step_band(dynamics, band, sqrt(power / BINS_OVER_MEAN_SQUARE) * pow(10, gain_db / 20));
    }
    step_intensity(dynamics, onset_rate);

    signals->bass = bands[WB_BAND_LOW].ratio;
    signals->mid = bands[WB_BAND_MID].ratio;
    signals->treb = bands[WB_BAND_HIGH].ratio;
    signals->bass_att = bands[WB_BAND_LOW].recent_ratio;
    signals->mid_att = bands[WB_BAND_MID].recent_ratio;
    signals->treb_att = bands[WB_BAND_HIGH].recent_ratio;
    signals->bass_level = bands[WB_BAND_LOW].level;
    signals->mid_level = bands[WB_BAND_MID].level;
    signals->treb_level = bands[WB_BAND_HIGH].level;
    signals->intensity = (float)dynamics->intensity;
}
