/* A bar's profile is a short vector of its timbre and its pitch classes, by which bars are compared. */
#ifndef WB_ANALYZER_FORM_BAR_PROFILE_H
#define WB_ANALYZER_FORM_BAR_PROFILE_H

#include "analyzer/features.h"

enum {
    WB_PROFILE_STEPS = 8,    /* equal parts of a bar: its eighth notes, in four */
    WB_PROFILE_TIMBRES = 16, /* groups of the spectrum's bands */
    WB_PROFILE_PITCHES = 12,
    /* One sound is the timbres and then the pitch classes, padded with zeros to whole vectors. */
    WB_PROFILE_SOUND_SIZE = WB_PROFILE_TIMBRES + WB_PROFILE_PITCHES + 4,
    WB_PROFILE_DETAIL_SIZE = WB_PROFILE_STEPS * WB_PROFILE_SOUND_SIZE,
};

/* Timbres are in decibels, and pitch classes are scaled to matter about as much. */
typedef struct {
    double start, end;
    bool silent;
    float detail[WB_PROFILE_DETAIL_SIZE]; /* a sound for each step, which tells what is played */
    float sound[WB_PROFILE_SOUND_SIZE];   /* their mean, which tells how it sounds */
} wb_bar_profile;

typedef WB_LIST(wb_bar_profile) wb_bar_profiles;

/* One profile for each bar, or for every two seconds if there are no bars. The caller clears `profiles`. */
void wb_profile_bars(const wb_features *features, const wb_analysis *analysis, int threads,
                     wb_bar_profiles *profiles);

/* The mean squared difference of `count` values, a multiple of 8. */
float wb_profile_distance(const float *a, const float *b, size_t count);

/* The same, from one bar's detail to that of each of four bars in a row, in a third of the time. */
enum { WB_BARS_AT_ONCE = 4 };
void wb_detail_distances(const wb_bar_profile *bar, const wb_bar_profile others[WB_BARS_AT_ONCE],
                         float distances[WB_BARS_AT_ONCE]);

#endif
