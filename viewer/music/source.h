/* A source of music for a look: a track that has been analysed, or a live input. Everything is asked for by
 * the clock, so that a picture needs no memory of earlier ones. */
#ifndef WB_VIEWER_MUSIC_SOURCE_H
#define WB_VIEWER_MUSIC_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

#include "analyzer/spectrum.h"
#include "viewer/music/signals.h"

/* A level is drawn this many widths deep, whatever its own depth. */
#define WB_DRAWN_DEPTH 3.0
/* The scenery shows this many of the spectrum's levels (26 dB) under a band's loud level. */
#define WB_RELIEF_LEVELS 52.0

/* What the scenery shows of one moment. */
typedef struct {
    float levels[WB_SPECTRUM_BANDS]; /* on the scale of a wb_spectrum_frame, after any EQ */
    float relief[WB_SPECTRUM_BANDS]; /* from 0 to 1, against what is loud for that band */
    double beat, bar;                /* as wb_signals has them */
    double intensity;
} wb_music_moment;

typedef struct {
    double start; /* on the clock; moved to the nearest bar line */
    double beat_seconds;
    const char *label; /* never NULL */
    const char *role;  /* or NULL */
} wb_music_section;

/* Rows of red, green, blue and alpha bytes, from the top. */
typedef struct {
    uint8_t *pixels; /* NULL if there is no picture */
    int width, height;
} wb_image;

typedef struct wb_music_source wb_music_source;

/* Each function takes any clock, even one before the start. */
struct wb_music_source {
    const void *context;
    /* A live source knows the last 30 seconds, and what it says of them never changes. It is never asked for
     * a later clock than the picture's. */
    bool is_live;
    int ceiling;    /* the level at the top of the spectrum's scale */
    wb_image cover; /* the cover art */

    /* The scenery's travel is in seconds at its typical speed, which is in widths of the field a second. */
    double typical_speed;
    double (*travel_at)(const wb_music_source *source, double clock);
    double (*clock_at)(const wb_music_source *source, double travel);

    void (*read_signals)(const wb_music_source *source, double clock, wb_signals *signals);
    void (*read_moment)(const wb_music_source *source, double clock, wb_music_moment *moment);
    /* The section that is playing at a clock. */
    wb_music_section (*section_at)(const wb_music_source *source, double clock);
    /* The `count` mono samples, at WB_SAMPLE_RATE, that end at the clock. Silence where there are none. */
    void (*read_samples)(const wb_music_source *source, double clock, size_t count, float *samples);
};

#endif
