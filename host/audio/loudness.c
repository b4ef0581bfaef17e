#include "host/audio/loudness.h"

#include <assert.h>
#include <ebur128.h>

#include "analyzer/signal/rates.h"
#include "base/numbers.h"
#include "host/audio/decode/decoder.h"

enum { PEAK_TIMINGS_PER_SECOND = 20 }; /* the true peak's time is known to one of these */

/* For each count of channels, what each is: Front, Surround, Behind, or the Effects channel that is left out.
 */
static const char *const wave_places[WB_MOST_CHANNELS + 1] = {
    "", "F", "FF", "FFF", "FFSS", "FFFSS", "FFFESS", "FFFEBSS", "FFFEBBSS",
};
static const char *const vorbis_places[WB_MOST_CHANNELS + 1] = {
    "", "F", "FF", "FFF", "FFSS", "FFFSS", "FFFSSE", "FFFSSBE", "FFFSSBBE",
};

struct wb_loudness_meter {
    ebur128_state *source; /* NULL until the first block */
    ebur128_state *stereo;
    double peak; /* as an amplitude */
    wb_loudness loudness;
};

/* With the layouts that a decoder accepts, the library fails only for want of memory. */
static void check_status(int status) {
    if (status == EBUR128_ERROR_NOMEM)
        wb_host_out_of_memory();
    assert(status == EBUR128_SUCCESS);
}

wb_loudness_meter *wb_loudness_meter_create(void) {
    wb_loudness_meter *meter = WB_NEW(wb_loudness_meter, 1);
    meter->stereo = wb_must(ebur128_init(2, WB_SAMPLE_RATE, EBUR128_MODE_M));
    WB_PUSH(&meter->loudness.short_term, WB_SILENT_LUFS);
    return meter;
}

void wb_loudness_meter_destroy(wb_loudness_meter *meter) {
    if (meter->source)
        ebur128_destroy(&meter->source);
    ebur128_destroy(&meter->stereo);
    WB_CLEAR(&meter->loudness.short_term);
    wb_free(meter);
}

/* The standard weighs a surround channel 1.5 dB over those in front or straight behind. */
static int channel_kind(char place) {
    if (place == 'E')
        return EBUR128_UNUSED;
    return place == 'S' ? EBUR128_LEFT_SURROUND : EBUR128_CENTER;
}

/* A chained file may change its rate and its channels at any link. */
static void follow_layout(wb_loudness_meter *meter, const wb_source_block *block) {
    unsigned channels = (unsigned)block->channels;
    unsigned long rate = (unsigned long)block->rate;
    if (!meter->source)
        meter->source =
            wb_must(ebur128_init(channels, rate, EBUR128_MODE_I | EBUR128_MODE_LRA | EBUR128_MODE_TRUE_PEAK));
    else if (meter->source->channels != channels || meter->source->samplerate != rate)
        check_status(ebur128_change_parameters(meter->source, channels, rate));
    const char *places = block->vorbis_order ? vorbis_places[channels] : wave_places[channels];
    for (unsigned channel = 0; channel < channels; channel++)
        check_status(ebur128_set_channel(meter->source, channel, channel_kind(places[channel])));
}

static void note_true_peak(wb_loudness_meter *meter, double time) {
    for (unsigned channel = 0; channel < meter->source->channels; channel++) {
        double peak;
        check_status(ebur128_prev_true_peak(meter->source, channel, &peak));
        if (peak > meter->peak) {
            meter->peak = peak;
            meter->loudness.true_peak_time = wb_round(time, WB_CURVE_STEPS);
        }
    }
}

static void note_short_term(wb_loudness_meter *meter) {
    double lufs;
    check_status(ebur128_loudness_shortterm(meter->source, &lufs));
    WB_PUSH(&meter->loudness.short_term, wb_round(fmax(lufs, WB_SILENT_LUFS), WB_DECIBEL_STEPS));
}

/* The block is cut where a short-term point is due, and into pieces that time the peak. */
void wb_loudness_meter_add(wb_loudness_meter *meter, const wb_source_block *block) {
    follow_layout(meter, block);
    double rate = (double)block->rate;
    for (size_t done = 0; done < block->count;) {
        double time = block->start + (double)done / rate;
        double next_point = (double)meter->loudness.short_term.count / WB_SHORT_TERM_RATE;
        size_t until_point = (size_t)WB_MAX(lround((next_point - time) * rate), 1);
        size_t count = WB_MIN(block->count - done, (size_t)block->rate / PEAK_TIMINGS_PER_SECOND);
        count = WB_MIN(count, until_point);
        check_status(
            ebur128_add_frames_float(meter->source, block->frames + done * (size_t)block->channels, count));
        note_true_peak(meter, time);
        if (count == until_point)
            note_short_term(meter);
        done += count;
    }
}

double wb_momentary_loudness(wb_loudness_meter *meter, const float *pairs, size_t count) {
    double lufs;
    check_status(ebur128_add_frames_float(meter->stereo, pairs, count));
    check_status(ebur128_loudness_momentary(meter->stereo, &lufs));
    return lufs;
}

wb_loudness wb_loudness_meter_read(wb_loudness_meter *meter) {
    assert(meter->source);
    wb_loudness loudness = meter->loudness;
    meter->loudness = (wb_loudness){0};
    check_status(ebur128_loudness_global(meter->source, &loudness.integrated));
    loudness.integrated = wb_round(loudness.integrated, WB_DECIBEL_STEPS);
    loudness.true_peak = wb_round(20 * log10(meter->peak), WB_DECIBEL_STEPS);
    check_status(ebur128_loudness_range(meter->source, &loudness.range));
    loudness.range = wb_round(loudness.range, WB_DECIBEL_STEPS);
    return loudness;
}
