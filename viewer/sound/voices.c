#include "viewer/sound/voices.h"

#include "analyzer/signal/rates.h"
#include "base/memory.h"
#include "base/numbers.h"
#include "base/random.h"

/* A gliding sine and low-passed noise, under one decay. */
static const struct {
    double seconds, first_hz, last_hz, tone, noise, brightness;
} patches[] = {
    [WB_SOUND_COLLECT] = {0.07, 2600, 5200, 0.13, 0.05, 0.9},
    [WB_SOUND_CRASH] = {0.5, 130, 28, 0.5, 1.3, 0.07},
    [WB_SOUND_WHOOSH] = {0.16, 0, 0, 0, 0.16, 0.25},
    [WB_SOUND_FIRE] = {0.09, 1300, 260, 0.07, 0.04, 0.5},
    [WB_SOUND_WOUND] = {0.08, 420, 160, 0.14, 0.2, 0.4},
    [WB_SOUND_BLAST] = {0.34, 210, 45, 0.25, 0.7, 0.14},
    [WB_SOUND_CLICK] = {0.03, 1800, 1800, 0.6, 0.1, 1},
};

void wb_voices_add(wb_voices *voices, wb_sound_kind kind, double pan, long delay) {
    if (voices->count < WB_COUNT(voices->items))
        voices->items[voices->count++] =
            (struct wb_sounding){.kind = kind, .age = -delay, .pan = 0.25 + wb_clamp(pan, 0, 1) / 2};
}

void wb_voices_mix(wb_voices *voices, float *frames, size_t count) {
    size_t kept = 0;
    for (struct wb_sounding *voice = voices->items; voice < voices->items + voices->count; voice++) {
        double length = patches[voice->kind].seconds * WB_SAMPLE_RATE;
        for (size_t i = 0; i < count && (double)voice->age < length; i++) {
            double share = (double)voice->age++ / length, left = 1 - share;
            if (share < 0)
                continue;
            voice->phase += 2 * M_PI *
                            wb_mix(patches[voice->kind].last_hz, patches[voice->kind].first_hz, left * left) /
                            WB_SAMPLE_RATE;
            voice->filtered +=
                patches[voice->kind].brightness * (2 * wb_random(1, voice->noise++) - 1 - voice->filtered);
            double value = (patches[voice->kind].tone * sin(voice->phase) +
                            patches[voice->kind].noise * voice->filtered) *
                           left * left * left;
            frames[2 * i] += (float)(value * (1 - voice->pan)),
                frames[2 * i + 1] += (float)(value * voice->pan);
        }
        if ((double)voice->age < length)
            voices->items[kept++] = *voice;
    }
    voices->count = kept;
}
