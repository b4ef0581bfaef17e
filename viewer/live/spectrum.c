/* The analyzer's window is at its fullest 46 ms before its end, which would show every sound that late. Here
 * its last three eighths lie in the future, and the eighth before them is faded out. That more than halves
 * the delay, and makes a low note 1.6 times as wide. */
#include "viewer/live/spectrum.h"

#include "base/numbers.h"
#include "viewer/live/frame_rate.h"
#include "viewer/music/source.h"

/* These two are as a track's scenery has them. */
#define DEEPEST_LOUD_LEVEL 70.0
enum { SMOOTHING_BANDS = 12 };

/* A loud level that falls by one step for each frame under it, and rises by this many for each frame over it,
 * settles where one frame in a hundred is over. */
#define RISE_STEPS 99.0
#define STEP_LEVELS 0.02
#define FIRST_LOUD_LEVEL (WB_LIVE_CEILING - 40) /* low, since it rises so much faster than it falls */

enum { FADE_SAMPLES = WB_LIVE_SPECTRUM_SAMPLES - WB_SPECTROGRAM_WINDOW / 2 };

struct wb_live_spectrum {
    wb_spectrogram *spectrogram;
    float fade[WB_LIVE_SPECTRUM_SAMPLES]; /* scaled so that a tone has the level that it has in a track */
    double loud_levels[WB_SPECTRUM_BANDS];
};

wb_live_spectrum *wb_live_spectrum_create(void) {
    wb_live_spectrum *spectrum = WB_NEW(wb_live_spectrum, 1);
    spectrum->spectrogram = wb_spectrogram_create();
    double area = 0; /* under the analyzer's window, once it is faded */
    for (int i = 0; i < WB_LIVE_SPECTRUM_SAMPLES; i++) {
        double share = fmin((double)(WB_LIVE_SPECTRUM_SAMPLES - i) / FADE_SAMPLES, 1);
        spectrum->fade[i] = (float)((1 - cos(M_PI * share)) / 2);
        area += spectrum->fade[i] * (1 - cos(2 * M_PI * i / WB_SPECTROGRAM_WINDOW)) / 2;
    }
    for (int i = 0; i < WB_LIVE_SPECTRUM_SAMPLES; i++)
        spectrum->fade[i] *= (float)(WB_SPECTROGRAM_WINDOW / 2.0 / area);
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++)
        spectrum->loud_levels[band] = FIRST_LOUD_LEVEL;
    return spectrum;
}

void wb_live_spectrum_destroy(wb_live_spectrum *spectrum) {
    wb_spectrogram_destroy(spectrum->spectrogram);
    wb_free(spectrum);
}

static void learn_loud_levels(wb_live_spectrum *spectrum, const wb_spectrum_frame *frame) {
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
        double *loud = &spectrum->loud_levels[band];
        *loud += frame->levels[band] > *loud ? RISE_STEPS * STEP_LEVELS : -STEP_LEVELS;
        *loud = fmax(*loud, WB_LIVE_CEILING - DEEPEST_LOUD_LEVEL);
    }
}

static double loud_level_around(const wb_live_spectrum *spectrum, int band) {
    int first = WB_MAX(band - SMOOTHING_BANDS, 0);
    int end = WB_MIN(band + SMOOTHING_BANDS + 1, WB_SPECTRUM_BANDS);
    double sum = 0;
    for (int near = first; near < end; near++)
        sum += spectrum->loud_levels[near];
    return sum / (end - first);
}

void wb_live_spectrum_step(wb_live_spectrum *spectrum, const float *samples, double gain_db, bool is_playing,
                           wb_live_bands *bands) {
    float window[WB_SPECTROGRAM_WINDOW] = {0};
    float gain = (float)pow(10, gain_db / 20);
    for (int i = 0; i < WB_LIVE_SPECTRUM_SAMPLES; i++)
        window[i] = gain * spectrum->fade[i] * samples[i];
    wb_partial_frame partials;
    wb_spectrogram_frame(spectrum->spectrogram, window + WB_SPECTROGRAM_WINDOW / 2, &bands->spectrum,
                         &partials);

    if (is_playing)
        learn_loud_levels(spectrum, &bands->spectrum);
    for (int band = 0; band < WB_SPECTRUM_BANDS; band++) {
        double over_loud = bands->spectrum.levels[band] - loud_level_around(spectrum, band);
        bands->relief[band] = (uint8_t)(UINT8_MAX * wb_clamp(1 + over_loud / WB_RELIEF_LEVELS, 0, 1));
    }
}
