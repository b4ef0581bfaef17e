/* What was heard in a track: a plain value, and the file of schemas/analysis.schema.json. Every number
 * is already rounded as the file holds it, so a track and its saved analysis are the same to a reader. */
#ifndef WB_ANALYZER_ANALYSIS_H
#define WB_ANALYZER_ANALYSIS_H

#include <jansson.h>

#include "analyzer/eq.h"
#include "base/error.h"
#include "base/text.h"

#define WB_ANALYSIS_FORMAT "warpbeat.analysis"
enum { WB_ANALYSIS_VERSION = 1, WB_ENVELOPE_RATE = 20, WB_INTENSITY_RATE = 4 };

/* What the numbers are rounded to, as steps to a unit. */
#define WB_TIME_STEPS 1e4
#define WB_SHARE_STEPS 1e3
#define WB_CURVE_STEPS 1e2

#define WB_LOWEST_BPM 20.0
#define WB_HIGHEST_BPM 400.0
#define WB_FEWEST_PEAKS_PER_SECOND 0.1
#define WB_MOST_PEAKS_PER_SECOND 50.0
enum { WB_SHORTEST_METER = 2, WB_LONGEST_METER = 12 };

typedef struct {
    char id[65], title[256];
    double duration;
} wb_track;

/* The designer's word on the grid. A `bpm` or `meter` of 0 leaves that to be found. */
typedef struct {
    double bpm, offset;
    bool has_offset;
    int meter;
} wb_corrections;

typedef enum { WB_GRID_NONE, WB_GRID_STEADY, WB_GRID_PIECEWISE, WB_GRID_TRACKED } wb_grid_kind;

/* A stretch with one tempo, up to the start of the next. */
typedef struct {
    double start, bpm;
    bool steady;
} wb_tempo_stretch;

typedef struct {
    wb_grid_kind kind;
    double bpm, confidence;
    int meter;
    WB_LIST(wb_tempo_stretch) stretches;
} wb_tempo;

typedef struct {
    double time, confidence;
    int bar, beat;
} wb_beat;

typedef enum { WB_BAND_LOW, WB_BAND_MID, WB_BAND_HIGH, WB_BAND_KINDS } wb_band;
typedef enum { WB_DRUM_KICK, WB_DRUM_SNARE, WB_DRUM_HAT, WB_DRUM_KINDS } wb_drum;
extern const char *const wb_band_names[], *const wb_drum_names[];

typedef struct {
    double time, strength;
    wb_band band;
    bool drums[WB_DRUM_KINDS];
} wb_onset;

typedef struct {
    double time, duration, frequency, strength;
} wb_peak;

typedef struct {
    double start, end, intensity;
    char label[8];
} wb_section;

/* Item i is bar i + 1. */
typedef struct {
    double start;
    int repeats; /* the number of an earlier bar, or 0 for new music */
    double likeness;
} wb_bar;

/* The ranges that people who mix speak of. */
enum { WB_MIX_BANDS = 7 };
extern const char *const wb_mix_band_names[WB_MIX_BANDS];
extern const double wb_mix_band_edges[WB_MIX_BANDS + 1];

typedef struct {
    double excess; /* decibels over the even slope that fits the mix best: how far it crowds the others */
    double peaks;  /* its share of them */
} wb_mix_band;

typedef WB_LIST(wb_beat) wb_beat_list;
typedef WB_LIST(wb_onset) wb_onset_list;
typedef WB_LIST(wb_peak) wb_peak_list;

typedef struct {
    wb_track track;
    wb_corrections corrections;
    double peaks_per_second; /* that were asked for, or 0 if that is not known */
    wb_eq eq;
    wb_tempo tempo;
    wb_beat_list beats;
    WB_LIST(wb_bar) bars;
    wb_onset_list onsets;
    wb_peak_list peaks;
    WB_LIST(wb_section) sections;
    wb_doubles intensity;                /* at WB_INTENSITY_RATE; 0 only in silence */
    wb_doubles envelopes[WB_BAND_KINDS]; /* at WB_ENVELOPE_RATE */
    wb_mix_band balance[WB_MIX_BANDS];
    wb_texts warnings;
} wb_analysis;

void wb_analysis_free(wb_analysis *analysis);

double wb_analysis_intensity(const wb_analysis *analysis, double time);
double wb_analysis_mean_intensity(const wb_analysis *analysis, double start, double end);

/* The caller releases the result. */
json_t *wb_analysis_to_json(const wb_analysis *analysis);
/* The caller frees `analysis` on success. */
bool wb_analysis_from_json(json_t *json, wb_analysis *analysis, wb_error *error);

#endif
