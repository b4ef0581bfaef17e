/* What was found in a track: a plain value, and the file of schemas/analysis.schema.json. Every number
 * is already rounded as the file holds it, so a track and its saved analysis are the same to a reader.
 * Times are in seconds, and strengths, confidences, intensities and shares run from 0 to 1. */
#ifndef WB_ANALYZER_ANALYSIS_H
#define WB_ANALYZER_ANALYSIS_H

#include <jansson.h>

#include "analyzer/eq.h"
#include "base/error.h"
#include "base/json_read.h"
#include "base/text.h"

#define WB_ANALYSIS_FORMAT "warpbeat.analysis"

enum {
    WB_ANALYSIS_VERSION = 1,
    WB_ENVELOPE_RATE = 20, /* points a second */
    WB_INTENSITY_RATE = 4, /* points a second */
};

/* What the numbers are rounded to, as steps to a unit. */
#define WB_TIME_STEPS 1e4
#define WB_SHARE_STEPS 1e3
#define WB_CURVE_STEPS 1e2
#define WB_DECIBEL_STEPS 10.0

/* The limits of what a designer may ask for. */
#define WB_LOWEST_BPM 20.0
#define WB_HIGHEST_BPM 400.0
#define WB_FEWEST_PEAKS_PER_SECOND 0.1
#define WB_MOST_PEAKS_PER_SECOND 50.0
enum { WB_SHORTEST_METER = 2, WB_LONGEST_METER = 12, WB_MOST_GRID_CHANGES = 64 };

/* What the audio file says of itself. Whatever it does not say is empty or 0. */
typedef struct {
    char artist[256];
    double bpm;
    double loop_start, loop_end; /* the passage that a player is to repeat */
} wb_tags;

typedef struct {
    char id[65]; /* the SHA-256 of the audio file */
    char title[256];
    double duration;
    wb_tags tags;
} wb_track;

/* What the designer says the grid is in one passage. A `bpm` or `meter` of 0 leaves that as it is. */
typedef struct {
    double from;
    double to; /* 0 for up to the next change, or else the end of the track */
    double bpm;
    double offset; /* the time of any downbeat in the passage */
    bool has_offset;
    int meter;
} wb_grid_change;

/* What the designer says the grid is. A `bpm` or `meter` of 0 leaves that to be found. */
typedef struct {
    double bpm;
    double offset; /* the time of bar 1, beat 1 */
    bool has_offset;
    int meter; /* beats in a bar */
    bool loop; /* the track is a whole number of bars, and its end joins its start */
    /* These apply after the rest, each over those before it. */
    wb_grid_change changes[WB_MOST_GRID_CHANGES];
    size_t change_count;
} wb_corrections;

/* The grid is the beats and their bars. */
typedef enum {
    WB_GRID_NONE,      /* no pulse was found */
    WB_GRID_STEADY,    /* one exact tempo throughout */
    WB_GRID_PIECEWISE, /* several stretches, mostly of exact tempos */
    WB_GRID_TRACKED,   /* mostly beats that follow the players, one by one */
} wb_grid_kind;

/* By wb_grid_kind, and then NULL. */
extern const char *const wb_grid_kind_names[];

/* A stretch with one tempo, up to the start of the next. */
typedef struct {
    double start;
    double bpm;
    bool steady;
} wb_tempo_stretch;

typedef enum { WB_DOUBT_BEATS, WB_DOUBT_BARS } wb_doubt_subject;

/* By wb_doubt_subject, and then NULL. */
extern const char *const wb_doubt_subject_names[];

/* A passage whose beats or bars may be wrong. */
typedef struct {
    double start, end;
    wb_doubt_subject about;
    double confidence; /* the chance that they are right all the same */
    bool has_rival;
    wb_grid_change rival; /* the correction that gives the next likeliest reading */
} wb_doubt;

typedef struct {
    wb_grid_kind kind;
    double bpm;        /* of the longest stretch */
    double confidence; /* the chance that the beats and bars are right, at this tempo or at half or double */
    int meter;
    bool compound; /* each beat is three eighth notes, as in 6/8 */
    WB_LIST(wb_tempo_stretch) stretches;
    WB_LIST(wb_doubt) doubts;
} wb_tempo;

typedef struct {
    double time;
    double confidence;
    int bar;  /* from 1, or 0 before the first downbeat */
    int beat; /* within the bar, from 1 */
} wb_beat;

typedef enum { WB_BAND_LOW, WB_BAND_MID, WB_BAND_HIGH, WB_BAND_KINDS } wb_band;
typedef enum { WB_DRUM_KICK, WB_DRUM_SNARE, WB_DRUM_HAT, WB_DRUM_KINDS } wb_drum;

/* Each ends with NULL. */
extern const char *const wb_band_names[];
extern const char *const wb_drum_names[];

/* The start of a sound. */
typedef struct {
    double time;
    double strength;
    wb_band band; /* the one that gained most */
    bool drums[WB_DRUM_KINDS];
} wb_onset;

/* A tone that stands out from the rest of the sound. */
typedef struct {
    double time;
    double duration;
    double frequency;
    double strength;
    bool drifted; /* it was not struck: it sounded already, and only came to stand out then */
} wb_peak;

/* A note of the melody. */
typedef struct {
    double time;
    double duration;
    double pitch; /* a MIDI note number, which may have a fraction */
    double strength;
} wb_melody_note;

/* The ranges of frequency that people who mix speak of. The edges are in Hz. */
enum { WB_MIX_BANDS = 7 };
extern const char *const wb_mix_band_names[WB_MIX_BANDS];
extern const double wb_mix_band_edges[WB_MIX_BANDS + 1];

typedef struct {
    double level;  /* the spectrogram's mean, in decibels */
    double excess; /* decibels over the yardstick, at the height that the other bands give that */
    bool crowds;   /* the excess is a fault */
    double peaks;  /* its share of them; only for the whole track */
} wb_mix_band;

/* What a section does in the track. */
typedef enum {
    WB_ROLE_INTRO,
    WB_ROLE_BUILD,
    WB_ROLE_DROP,
    WB_ROLE_BREAK,
    WB_ROLE_OUTRO,
    WB_ROLES
} wb_section_role;

/* By wb_section_role, and then NULL. */
extern const char *const wb_section_role_names[];

/* A section, or a phrase within one. */
typedef struct {
    double start, end;
    double intensity;
    char label[8]; /* those of the same music share one */
    bool has_role; /* only a section, and only where it is clear */
    wb_section_role role;
    bool has_balance; /* only a section */
    wb_mix_band balance[WB_MIX_BANDS];
} wb_section;

/* Item i of an analysis's bars is bar i + 1. */
typedef struct {
    double start;
    int repeats;     /* the number of an earlier bar, or 0 for new music */
    double likeness; /* to that bar */
} wb_bar;

typedef enum {
    /* As release 1 did it, through all the bands. Such a balance has no levels, and says of no band that it
       crowds. */
    WB_AGAINST_FITTED_LINE,
    WB_AGAINST_SLOPE,
    WB_AGAINST_REFERENCE,
} wb_yardstick_kind;

/* What a balance is judged against. */
typedef struct {
    wb_yardstick_kind kind;
    double slope; /* decibels an octave */
    wb_track reference;
} wb_yardstick;

typedef WB_LIST(wb_beat) wb_beat_list;
typedef WB_LIST(wb_onset) wb_onset_list;
typedef WB_LIST(wb_peak) wb_peak_list;
typedef WB_LIST(wb_melody_note) wb_melody;
typedef WB_LIST(wb_section) wb_section_list;

/* The lists are in order of time. */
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
    bool has_melody; /* it was listened for, which release 1 did not do */
    wb_melody melody;
    wb_section_list sections;
    wb_section_list phrases;
    wb_doubles intensity;                /* at WB_INTENSITY_RATE; 0 only in silence */
    wb_doubles envelopes[WB_BAND_KINDS]; /* each band's loudness, at WB_ENVELOPE_RATE */
    wb_mix_band balance[WB_MIX_BANDS];
    wb_yardstick yardstick;
    wb_texts warnings;
} wb_analysis;

void wb_analysis_free(wb_analysis *analysis);
/* Leaves it zeroed, which is no grid. */
void wb_tempo_free(wb_tempo *tempo);

/* Every later analysis has a phrase. */
static inline bool wb_is_from_release_1(const wb_analysis *analysis) {
    return analysis->phrases.count == 0;
}

/* Whether the name is its label or its role, in any case of letters. */
bool wb_section_is_called(const wb_section *section, const char *name);

double wb_analysis_intensity(const wb_analysis *analysis, double time);
double wb_analysis_mean_intensity(const wb_analysis *analysis, double start, double end);

/* The index of the first onset at or after `time`, or their count. */
size_t wb_first_onset_from(const wb_onset_list *onsets, double time);
/* The time of the nearest onset that is less than `reach` seconds away, or else the time itself. */
double wb_snap_to_onset(const wb_onset_list *onsets, double time, double reach);

/* The caller releases each result. */
json_t *wb_analysis_to_json(const wb_analysis *analysis);
json_t *wb_track_to_json(const wb_track *track);
json_t *wb_grid_change_to_json(const wb_grid_change *change);
json_t *wb_grid_changes_to_json(const wb_corrections *corrections);
/* The caller frees `analysis` on success. */
bool wb_analysis_from_json(json_t *json, wb_analysis *analysis, wb_error *error);
/* Reads corrections as a recipe's "tempo" and an analysis's "options" both hold them. */
void wb_corrections_from_json(const wb_json *json, wb_corrections *corrections);

#endif
