/* Loudness and clipping are of the file's own samples, since resampling or mixing down would change them. The
 * stereo image and the key are of the two channels that Warpbeat plays. One pass of the decoder gives both.
 */
#include "host/audio/metering.h"

#include "analyzer/mix/clipping.h"
#include "analyzer/mix/key.h"
#include "analyzer/mix/stereo.h"
#include "host/audio/decode/decoder.h"
#include "host/audio/loudness.h"

typedef struct {
    wb_loudness_meter *loudness;
    wb_clip_detector clip_detectors[WB_MOST_CHANNELS];
    wb_clipping clipping;
    int most_channels;
    double seconds; /* of the source so far */
    wb_long_frames *frames;
    wb_stereo_meter stereo;
    wb_key_meter key;
    wb_history history;
    float pairs[2 * WB_LONG_HOP];
} meter_bank;

static void meter_source(void *context, const wb_source_block *block) {
    meter_bank *bank = context;
    wb_loudness_meter_add(bank->loudness, block);
    size_t passages = bank->clipping.count;
    for (int channel = 0; channel < block->channels; channel++) {
        wb_channel_block samples = {block->frames + channel, block->count, (size_t)block->channels,
                                    block->start, (double)block->rate};
        wb_detect_clipping(&bank->clip_detectors[channel], &samples, &bank->clipping);
    }
    if (bank->clipping.count > passages) /* at once, since a crushed master has millions of runs */
        wb_join_clipping(&bank->clipping);
    bank->most_channels = WB_MAX(bank->most_channels, block->channels);
    bank->seconds = block->start + (double)block->count / (double)block->rate;
}

static void finish_clipping(meter_bank *bank) {
    const float silence = 0;
    const wb_channel_block end = {&silence, 1, 1, bank->seconds, WB_SAMPLE_RATE};
    for (int channel = 0; channel < WB_MOST_CHANNELS; channel++)
        wb_detect_clipping(&bank->clip_detectors[channel], &end, &bank->clipping);
    wb_join_clipping(&bank->clipping);
}

static bool read_through(wb_audio *audio, meter_bank *bank, const wb_progress *progress, wb_error *error) {
    size_t count = WB_LONG_HOP;
    while (count == WB_LONG_HOP) {
        if (!wb_audio_read(audio, bank->pairs, WB_LONG_HOP, &count, error) ||
            !wb_report_progress(progress, wb_audio_progress(audio), error))
            return false;
        wb_long_frame frame = wb_next_long_frame(bank->frames, bank->pairs, count);
        wb_stereo_meter_add(&bank->stereo, &frame);
        wb_key_meter_add(&bank->key, &frame);
        wb_history_add(&bank->history, &frame, wb_momentary_loudness(bank->loudness, bank->pairs, count));
    }
    return true;
}

static wb_meters read_meters(meter_bank *bank) {
    finish_clipping(bank);
    wb_meters meters = {.clipping = bank->clipping, .history = bank->history};
    bank->history = (wb_history){0};
    bank->clipping = (wb_clipping){0};
    meters.loudness = wb_loudness_meter_read(bank->loudness);
    meters.stereo = wb_stereo_meter_read(&bank->stereo);
    meters.stereo.channels = bank->most_channels;
    meters.key = wb_key_meter_read(&bank->key);
    return meters;
}

bool wb_measure_meters(const char *path, const wb_audio_options *options, const wb_progress *progress,
                       wb_meters *meters, wb_error *error) {
    meter_bank *bank = WB_NEW(meter_bank, 1);
    bank->loudness = wb_loudness_meter_create();
    bank->frames = wb_long_frames_create();
    wb_audio_options stereo = *options;
    stereo.channels = 2;
    stereo.tap = meter_source;
    stereo.tap_context = bank;
    wb_audio *audio = wb_audio_open(path, &stereo, error);
    bool ok = audio && read_through(audio, bank, progress, error);
    if (ok)
        *meters = read_meters(bank);
    wb_audio_close(audio);
    wb_long_frames_destroy(bank->frames);
    wb_loudness_meter_destroy(bank->loudness);
    WB_CLEAR(&bank->clipping);
    WB_CLEAR(&bank->key.blocks);
    WB_CLEAR(&bank->history);
    wb_free(bank);
    return ok;
}
