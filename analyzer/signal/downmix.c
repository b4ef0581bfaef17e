#include "analyzer/signal/downmix.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "analyzer/signal/vector.h"

/* Some programs store floats at the scale of 24-bit integers, so only what is larger still is dropped. */
#define LARGEST_SAMPLE 1e7F
/* A pair cancels when its sum has under this share of its difference's energy, which is 13 dB less. */
#define CANCELLED_RATIO 0.05F
/* The energies fade over about two seconds, so that one wide effect does not invert a channel. */
#define MEMORY_FRAMES 100000.0F
/* The gain of a channel that goes to both sides, which keeps its power. */
#define BOTH_SIDES_GAIN 0.7071F
/* A channel that was inverted for longer than this earns a warning. */
#define NOTABLE_INVERSION_SECONDS 0.5

enum { LOWEST_RATE = 8000, HIGHEST_RATE = 384000 };
enum { PHASE_STRIDE_FRAMES = 17 }; /* a few frames of each block tell enough */

/* For each count of channels, where each goes: left, right or both. */
static const char *const wave_sides[WB_MOST_CHANNELS + 1] = {
    "", "b", "lr", "lrb", "lrlr", "lrblr", "lrbblr", "lrbbblr", "lrbblrlr",
};
static const char *const vorbis_sides[WB_MOST_CHANNELS + 1] = {
    "", "b", "lr", "lbr", "lrlr", "lbrlr", "lbrlrb", "lbrlrbb", "lbrlrlrb",
};

bool wb_check_layout(wb_layout layout, wb_error *error) {
    if (layout.rate < LOWEST_RATE || layout.rate > HIGHEST_RATE)
        return wb_fail_as(error, WB_ERROR_LIMIT,
                          "has a sample rate of %ld Hz, outside the limit of 8 to 384 kHz; "
                          "resample it",
                          layout.rate);
    if (layout.channels < 1)
        return wb_fail(error, "has no channels");
    if (layout.channels > WB_MOST_CHANNELS)
        return wb_fail_as(error, WB_ERROR_LIMIT, "has %d channels, over the limit of %d; mix it down",
                          layout.channels, WB_MOST_CHANNELS);
    return true;
}

WB_VECTORISED static void drop_wild_samples(float *samples, size_t count) {
    for (size_t i = 0; i < count; i++)
        samples[i] = fabsf(samples[i]) <= LARGEST_SAMPLE ? samples[i] : 0;
}

/* Once inverted, the channel stays so until the sum is the stronger again, so that it does not flutter. */
static void watch_phase(wb_downmix *downmix, const float *frames, size_t count) {
    float sum_energy = 0;
    float difference_energy = 0;
    for (size_t i = 0; i < count; i += PHASE_STRIDE_FRAMES) {
        float left = frames[2 * i];
        float right = frames[2 * i + 1];
        sum_energy += (left + right) * (left + right);
        difference_energy += (left - right) * (left - right);
    }
    float kept_share = 1 - (float)count / MEMORY_FRAMES;
    downmix->sum_energy = downmix->sum_energy * kept_share + sum_energy;
    downmix->difference_energy = downmix->difference_energy * kept_share + difference_energy;
    float ratio = downmix->inverted ? 1 : CANCELLED_RATIO;
    downmix->inverted = downmix->sum_energy < downmix->difference_energy * ratio;
    if (downmix->inverted)
        downmix->inverted_frames += count;
}

WB_VECTORISED static void mix_pair(const float *restrict frames, size_t count, float right_gain,
                                   float *restrict mixed) {
    for (size_t i = 0; i < count; i++)
        mixed[i] = 0.5F * frames[2 * i] + right_gain * frames[2 * i + 1];
}

/* A single channel reaches both sides at its own level. More channels share the power of two. */
static void mix_by_sides(wb_layout layout, const float *frames, size_t count, int channels, float *mixed) {
    size_t width = (size_t)layout.channels;
    const char *sides = layout.vorbis_order ? vorbis_sides[width] : wave_sides[width];
    float gain = width == 1 ? 1 / BOTH_SIDES_GAIN : sqrtf(2 / (float)width);
    for (size_t i = 0; i < count; i++) {
        float left = 0;
        float right = 0;
        for (size_t channel = 0; channel < width; channel++) {
            float sample = frames[i * width + channel] * gain;
            if (sides[channel] == 'b')
                sample *= BOTH_SIDES_GAIN;
            if (sides[channel] != 'r')
                left += sample;
            if (sides[channel] != 'l')
                right += sample;
        }
        if (channels == 1) {
            mixed[i] = 0.5F * (left + right);
        } else {
            mixed[2 * i] = left;
            mixed[2 * i + 1] = right;
        }
    }
}

void wb_downmix_block(wb_downmix *downmix, wb_layout layout, float *frames, size_t count, int channels,
                      float *mixed) {
    assert(layout.channels >= 1 && layout.channels <= WB_MOST_CHANNELS);
    assert(channels == 1 || channels == 2);
    size_t sample_count = count * (size_t)layout.channels;
    drop_wild_samples(frames, sample_count);
    if (layout.channels == channels) {
        memcpy(mixed, frames, sample_count * sizeof *frames);
    } else if (layout.channels == 2) {
        watch_phase(downmix, frames, count);
        mix_pair(frames, count, downmix->inverted ? -0.5F : 0.5F, mixed);
    } else {
        mix_by_sides(layout, frames, count, channels, mixed);
    }
}

void wb_downmix_warnings(const wb_downmix *downmix, wb_layout layout, wb_texts *warnings) {
    if ((double)downmix->inverted_frames > (double)layout.rate * NOTABLE_INVERSION_SECONDS)
        WB_PUSH(warnings, wb_copy_text("The two channels are in opposite phase and cancel on a mono speaker; "
                                       "one was inverted for the analysis."));
}
