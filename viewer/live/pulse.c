/* The model hears a little of what follows each moment, so what it says is 0.2 s old. That is no delay to the
 * picture, since the beats to come are predicted from it. */
#include "viewer/live/pulse.h"

#include <string.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "viewer/live/frame_rate.h"

enum {
    BATCH_FRAMES = WB_FRAME_RATE / 2,
    BATCH_SUMMARIES = BATCH_FRAMES / 2,
    MARGIN_FRAMES = 2 * WB_FRONT_REACH,
    /* The front's work is done this many frames before the back's, so that no picture waits for both. */
    BACK_DELAY_FRAMES = 3,
};

struct wb_pulse_finder {
    wb_network network;
    wb_mel *mel;
    float mel_frames[MARGIN_FRAMES + BATCH_FRAMES][WB_MEL_BANDS];
    int batch_length;                                        /* so far */
    float summaries[WB_RECENT_PULSE_FRAMES][WB_MODEL_WIDTH]; /* the newest last */
    wb_recent_pulse pulse;
};

wb_pulse_finder *wb_pulse_finder_create(wb_error *error) {
    wb_pulse_finder *finder = WB_NEW(wb_pulse_finder, 1);
    if (!wb_network_built_in(&finder->network, error)) {
        wb_free(finder);
        return NULL;
    }
    finder->mel = wb_mel_create();
    /* A summary has the time of the first of its two frames, and a frame that of its window's middle. */
    finder->pulse.age =
        (BACK_DELAY_FRAMES + WB_FRONT_REACH + 1) * WB_FRAME_SECONDS + WB_MEL_WINDOW / 2.0 / WB_SAMPLE_RATE;
    return finder;
}

void wb_pulse_finder_destroy(wb_pulse_finder *finder) {
    wb_mel_destroy(finder->mel);
    wb_free(finder);
}

static void summarise_batch(wb_pulse_finder *finder) {
    size_t kept = WB_RECENT_PULSE_FRAMES - BATCH_SUMMARIES;
    memmove(finder->summaries, finder->summaries + BATCH_SUMMARIES, kept * sizeof *finder->summaries);
    wb_event_frame events[BATCH_FRAMES];
    const float *mel = (const float *)finder->mel_frames + WB_FRONT_REACH * WB_MEL_BANDS;
    wb_network_front(&finder->network, mel, BATCH_FRAMES, events,
                     (float *)finder->summaries + kept * WB_MODEL_WIDTH);
    finder->pulse.count = WB_MIN(finder->pulse.count, kept) + BATCH_SUMMARIES;

    memmove(finder->mel_frames, finder->mel_frames + BATCH_FRAMES,
            MARGIN_FRAMES * sizeof *finder->mel_frames);
    finder->batch_length = 0;
}

const wb_recent_pulse *wb_pulse_finder_step(wb_pulse_finder *finder, const float *samples, double loud_db) {
    float *mel_frame = finder->mel_frames[MARGIN_FRAMES + finder->batch_length++];
    wb_mel_power(finder->mel, samples + WB_MEL_WINDOW / 2, 1, mel_frame);
    wb_mel_compress(mel_frame, WB_MEL_BANDS, (float)pow(10, loud_db / 10));
    if (finder->batch_length == BATCH_FRAMES)
        summarise_batch(finder);

    size_t count = finder->pulse.count;
    if (finder->batch_length != BACK_DELAY_FRAMES || count == 0)
        return NULL;
    const float *first = (const float *)finder->summaries + (WB_RECENT_PULSE_FRAMES - count) * WB_MODEL_WIDTH;
    wb_network_back(&finder->network, first, count, 1, finder->pulse.frames);
    return &finder->pulse;
}
