/* The pulse is the evidence that a grid is fitted to: the network's beat and downbeat activations, and the
 * onsets. A mark is a beat that is still being placed. */
#ifndef WB_ANALYZER_BEATS_PULSE_H
#define WB_ANALYZER_BEATS_PULSE_H

#include "analyzer/analysis.h"
#include "analyzer/model/network.h"
#include "analyzer/spectrum.h"

/* A beat this long before the sound starts is still the sound's first, since a fitted grid is not exact. */
#define WB_EARLY_BEAT_SECONDS 0.03

/* The tempos that can be heard. */
#define WB_SLOWEST_TRACKED_BPM 42.0
#define WB_FASTEST_TRACKED_BPM 215.0

typedef struct {
    const wb_pulse_frame *frames; /* at WB_SLOW_RATE */
    size_t count;
    const wb_onset_list *onsets;
    double start, end;  /* of the sound */
    double lap_seconds; /* if this is a loop, unrolled; else 0 */
    /* The rest is there only with the audio. */
    bool starts_silent;
    const wb_spectrum *spectrum;
    int ceiling;       /* the spectrum's */
    const float *seam; /* as in wb_features */
    const wb_network *network;
    int threads; /* that a fit may use */
} wb_pulse;

typedef struct {
    double time;
    double weight;       /* the beat activation there */
    bool starts_stretch; /* of another tempo or phase, so a bar may start afresh */
    double bpm;          /* of its stretch, once that is known */
    bool is_tracked;     /* its stretch follows the players, and is not steady */
    bool is_downbeat;    /* once the bars are counted */
} wb_mark;

typedef WB_LIST(wb_mark) wb_marks;

/* The highest activations within 20 ms of a time. */
wb_pulse_frame wb_pulse_near(const wb_pulse *pulse, double time);

/* The mean beat activation on the grid `phase + k * period`, from `start` to `end`. */
double wb_pulse_on_grid(const wb_pulse *pulse, double phase, double period, double start, double end);

/* The gap between marks that most of the time, and of the evidence, has. 0 for fewer than two marks. */
double wb_typical_period(const wb_mark *marks, size_t count);

/* Stands in for the network's activations when only an analysis file is at hand. The caller frees it. */
wb_pulse_frame *wb_pulse_from_analysis(const wb_analysis *analysis, size_t *count);

#endif
