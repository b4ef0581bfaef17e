/* The game's own sounds, synthesized. They are short and barely pitched, so that they suit any key. */
#ifndef WB_VIEWER_SOUND_VOICES_H
#define WB_VIEWER_SOUND_VOICES_H

#include <stddef.h>
#include <stdint.h>

typedef enum {
    WB_SOUND_COLLECT,
    WB_SOUND_CRASH,
    WB_SOUND_WHOOSH,
    WB_SOUND_FIRE,
    WB_SOUND_WOUND,
    WB_SOUND_BLAST,
    WB_SOUND_CLICK
} wb_sound_kind;

typedef struct {
    struct wb_sounding {
        wb_sound_kind kind;
        long age; /* in frames; negative until it starts */
        double pan, phase, filtered;
        uint64_t noise;
    } items[24];
    size_t count;
} wb_voices;

/* `pan` is from 0 to 1, and `delay` is in frames from the start of the next mix. */
void wb_voices_add(wb_voices *voices, wb_sound_kind kind, double pan, long delay);
/* Adds them to stereo frames. */
void wb_voices_mix(wb_voices *voices, float *frames, size_t count);

#endif
