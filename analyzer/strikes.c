#include "analyzer/strikes.h"

#include "analyzer/signal/rates.h"
#include "analyzer/tones.h"
#include "base/numbers.h"

/* With no onset, a tone must rise this far over all that its band has lately held. Two tones that beat
 * against each other swing further, but only back to where they were. */
#define RISE_ALONE_DB 14.0

enum {
    ATTACK_FRAMES = 3,
    NEAREST_FRAME_BEFORE = 3, /* its window has not reached the tone */
    LATELY_FRAMES = WB_SLOW_RATE / 2,
};

/* In decibels, of the band and its two neighbours. Beyond the track there is silence. */
static double loudest_level(const wb_spectrum *spectrum, int band, long first, long last) {
    int loudest = 0;
    for (long frame = WB_MAX(first, 0); frame <= last && frame < (long)spectrum->count; frame++)
        for (int near = band - 1; near <= band + 1; near++)
            loudest = WB_MAX(loudest, spectrum->items[frame].levels[near]);
    return (double)loudest * WB_SPECTRUM_STEP_DB;
}

bool wb_is_struck(const wb_spectrum *spectrum, const wb_onset_list *onsets, const wb_peak *peak) {
    int band = (int)wb_clamp(round(wb_frequency_band(peak->frequency)), 1, WB_SPECTRUM_BANDS - 2);
    long frame = lround(peak->time * WB_SLOW_RATE);
    size_t next = wb_first_onset_from(onsets, peak->time - WB_SAME_START_SECONDS);
    bool has_onset = next < onsets->count && onsets->items[next].time < peak->time + WB_SAME_START_SECONDS;
    long earliest = frame - (has_onset ? NEAREST_FRAME_BEFORE : LATELY_FRAMES);
    double before = loudest_level(spectrum, band, earliest, frame - NEAREST_FRAME_BEFORE);
    double after = loudest_level(spectrum, band, frame, frame + ATTACK_FRAMES);
    /* With an onset it need only not have faded, since a note may be played again while it rings. */
    return after - before >= (has_onset ? 0 : RISE_ALONE_DB);
}
