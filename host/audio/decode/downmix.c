#include "host/audio/decode/downmix.h"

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

enum { PHASE_STRIDE_FRAMES = 17 }; /* a few frames of each block tell enough */

/* For each count of channels, where each goes: left, right or both. */
static const char *const wave_sides[WB_MOST_CHANNELS + 1] = {
    "", "b", "lr", "lrb", "lrlr", "lrblr", "lrbblr", "lrbbblr", "lrbblrlr",
};
static const char *const vorbis_sides[WB_MOST_CHANNELS + 1] = {
    "", "b", "lr", "lbr", "lrlr", "lbrlr", "lbrlrb", "lbrlrbb", "lbrlrlrb",
};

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
static void mix_by_sides(const wb_decoder *decoder, const float *frames, size_t count, int channels,
                         float *mixed) {
    size_t width = (size_t)decoder->channels;
    const char *sides = decoder->vorbis_order ? vorbis_sides[width] : wave_sides[width];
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

void wb_downmix_block(wb_downmix *downmix, const wb_decoder *decoder, float *frames, size_t count,
                      int channels, float *mixed) {
    assert(decoder->channels >= 1 && decoder->channels <= WB_MOST_CHANNELS);
    assert(channels == 1 || channels == 2);
    size_t sample_count = count * (size_t)decoder->channels;
    drop_wild_samples(frames, sample_count);
    if (decoder->channels == channels) {
        memcpy(mixed, frames, sample_count * sizeof *frames);
    } else if (decoder->channels == 2) {
        watch_phase(downmix, frames, count);
        mix_pair(frames, count, downmix->inverted ? -0.5F : 0.5F, mixed);
    } else {
        mix_by_sides(decoder, frames, count, channels, mixed);
    }
}
