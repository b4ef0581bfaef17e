/* Each sound is a gliding sine plus low-passed noise, under one cubic decay. */
#include "viewer/sound/voices.h"

#include <assert.h>
#include <stdbool.h>

#include "base/memory.h"
#include "base/numbers.h"
#include "base/random.h"
#include "viewer/sound/stereo.h"

/* The field is panned over the middle half of the stereo image, so that no sound is in one ear alone. */
#define LEFTMOST_PAN 0.25
#define PAN_WIDTH 0.5

enum { NOISE_KEY = 1 };

typedef struct {
    double seconds;
    double first_hz;
    double last_hz;
    double tone_gain;
    double noise_gain;
    double brightness; /* the coefficient of the noise's one-pole filter; 1 leaves it white */
} sound_patch;

static const sound_patch patches[] = {
    [WB_SOUND_COLLECT] = {0.07, 2600, 5200, 0.13, 0.05, 0.9},
    [WB_SOUND_CRASH] = {0.5, 130, 28, 0.5, 1.3, 0.07},
    [WB_SOUND_CLOSE_CALL] = {0.16, 0, 0, 0, 0.16, 0.25},
    [WB_SOUND_FIRE] = {0.09, 1300, 260, 0.07, 0.04, 0.5},
    [WB_SOUND_DAMAGE] = {0.08, 420, 160, 0.14, 0.2, 0.4},
    [WB_SOUND_DESTROY] = {0.34, 210, 45, 0.25, 0.7, 0.14},
    [WB_SOUND_CLICK] = {0.03, 1800, 1800, 0.6, 0.1, 1},
};

void wb_voices_add(wb_voices *voices, wb_sound_kind kind, double x, double gain, long delay_frames) {
    assert(kind < WB_COUNT(patches));
    if (voices->count == WB_MOST_VOICES)
        return;
    voices->items[voices->count] = (wb_synth_voice){
        .kind = kind,
        .age = -delay_frames,
        .pan = LEFTMOST_PAN + wb_clamp(x, 0, 1) * PAN_WIDTH,
        .gain = gain,
    };
    voices->count++;
}

/* `remaining` falls from 1 to 0 over the sound. */
static double next_sample(wb_synth_voice *voice, const sound_patch *patch, double remaining) {
    double hz = wb_mix(patch->last_hz, patch->first_hz, remaining * remaining);
    voice->phase += 2 * M_PI * hz / WB_SAMPLE_RATE;

    double white_noise = 2 * wb_random(NOISE_KEY, voice->noise_draws) - 1;
    voice->noise_draws++;
    voice->filtered_noise += patch->brightness * (white_noise - voice->filtered_noise);

    double sample = patch->tone_gain * sin(voice->phase) + patch->noise_gain * voice->filtered_noise;
    return sample * remaining * remaining * remaining;
}

/* Returns whether the voice has more to play. */
static bool mix_voice(wb_synth_voice *voice, float *frames, size_t count) {
    const sound_patch *patch = &patches[voice->kind];
    double length = patch->seconds * WB_SAMPLE_RATE;
    for (size_t i = 0; i < count && (double)voice->age < length; i++) {
        if (voice->age >= 0) {
            double sample = voice->gain * next_sample(voice, patch, 1 - (double)voice->age / length);
            frames[WB_STEREO_CHANNELS * i] += (float)(sample * (1 - voice->pan));
            frames[WB_STEREO_CHANNELS * i + 1] += (float)(sample * voice->pan);
        }
        voice->age++;
    }
    return (double)voice->age < length;
}

void wb_voices_mix(wb_voices *voices, float *frames, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < voices->count; i++) {
        bool plays_on = mix_voice(&voices->items[i], frames, count);
        if (plays_on) {
            voices->items[kept] = voices->items[i];
            kept++;
        }
    }
    voices->count = kept;
}
