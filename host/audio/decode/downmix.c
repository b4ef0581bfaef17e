#include "host/audio/decode/downmix.h"

#include <math.h>
#include <string.h>

#include "analyzer/signal/vector.h"

#define LARGEST_SAMPLE 1e7F /* some programs store floats at the scale of 24-bit integers */
#define CANCELLED_RATIO 0.05F
#define MEMORY_FRAMES 100000.0F
#define BOTH_SIDES 0.7071F

/* Left, right or both, for each count of channels. */
static const char *const wave_sides[] = {"",      "b",      "lr",      "lrb",     "lrlr",
                                         "lrblr", "lrbblr", "lrbbblr", "lrbblrlr"};
static const char *const vorbis_sides[] = {"",      "b",      "lr",      "lbr",     "lrlr",
                                           "lbrlr", "lbrlrb", "lbrlrbb", "lbrlrlrb"};

WB_VECTORISED static void drop_wild_samples(float *samples, size_t count) {
    for (size_t i = 0; i < count; i++)
        samples[i] = fabsf(samples[i]) <= LARGEST_SAMPLE ? samples[i] : 0;
}

static void watch_phase(wb_downmix *state, const float *frames, size_t count) {
    enum { STEP = 17 }; /* a few frames of each block tell enough */
    float kept = 1 - (float)count / MEMORY_FRAMES, together = 0, apart = 0;
    for (size_t i = 0; i < count; i += STEP) {
        float left = frames[2 * i], right = frames[2 * i + 1];
        together += (left + right) * (left + right);
        apart += (left - right) * (left - right);
    }
    state->together = state->together * kept + together;
    state->apart = state->apart * kept + apart;
    state->flipped = state->together < state->apart * (state->flipped ? 1 : CANCELLED_RATIO);
    state->flipped_frames += state->flipped ? count : 0;
}

WB_VECTORISED static void mix_pair(const float *restrict frames, size_t count, float right_gain,
                                   float *restrict mixed) {
    for (size_t i = 0; i < count; i++)
        mixed[i] = 0.5F * frames[2 * i] + right_gain * frames[2 * i + 1];
}

void wb_downmix_block(wb_downmix *state, const wb_source *source, float *frames, size_t count, int channels,
                      float *mixed) {
    size_t width = (size_t)source->channels;
    drop_wild_samples(frames, count * width);
    if (source->channels == channels) {
        memcpy(mixed, frames, count * width * sizeof *frames);
        return;
    }
    if (width == 2) {
        watch_phase(state, frames, count);
        mix_pair(frames, count, state->flipped ? -0.5F : 0.5F, mixed);
        return;
    }
    const char *sides = (source->vorbis_order ? vorbis_sides : wave_sides)[width];
    float gain = width == 1 ? 1 / BOTH_SIDES : sqrtf(2 / (float)width);
    for (size_t i = 0; i < count; i++) {
        float left = 0, right = 0;
        for (size_t channel = 0; channel < width; channel++) {
            float sample = frames[i * width + channel] * gain * (sides[channel] == 'b' ? BOTH_SIDES : 1);
            left += sides[channel] != 'r' ? sample : 0;
            right += sides[channel] != 'l' ? sample : 0;
        }
        if (channels == 1)
            mixed[i] = 0.5F * (left + right);
        else
            mixed[2 * i] = left, mixed[2 * i + 1] = right;
    }
}
