/* The game's own sounds, synthesized. They are short and barely pitched, so that they suit any key. */
#ifndef WB_VIEWER_SOUND_VOICES_H
#define WB_VIEWER_SOUND_VOICES_H

#include <stddef.h>
#include <stdint.h>

enum { WB_MOST_VOICES = 24 }; /* a sound that starts while this many play is dropped */

typedef enum {
    WB_SOUND_COLLECT,
    WB_SOUND_CRASH,
    WB_SOUND_CLOSE_CALL,
    WB_SOUND_FIRE,
    WB_SOUND_DAMAGE,
    WB_SOUND_DESTROY,
    WB_SOUND_CLICK
} wb_sound_kind;

/* A sound that is playing. */
typedef struct {
    wb_sound_kind kind;
    long age;   /* in frames; negative until it starts */
    double pan; /* from 0 at the left to 1 */
    double gain;
    double phase; /* of the sine, in radians */
    double filtered_noise;
    uint64_t noise_draws;
} wb_synth_voice;

typedef struct {
    wb_synth_voice items[WB_MOST_VOICES];
    size_t count;
} wb_voices;

/* `x` is where on the field it comes from. `delay_frames` counts from the start of the next mix. */
void wb_voices_add(wb_voices *voices, wb_sound_kind kind, double x, double gain, long delay_frames);
/* Adds the voices to `count` stereo frames, and drops those that end. */
void wb_voices_mix(wb_voices *voices, float *frames, size_t count);

#endif
