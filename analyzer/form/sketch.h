/* A short description of each bar, by which bars are compared. */
#ifndef WB_ANALYZER_FORM_SKETCH_H
#define WB_ANALYZER_FORM_SKETCH_H

#include "analyzer/features.h"

enum {
    WB_SKETCH_STEPS = 8,    /* in a bar */
    WB_SKETCH_TIMBRES = 16, /* groups of bands */
    WB_SKETCH_PITCHES = 12,
    WB_SKETCH_SOUND = WB_SKETCH_TIMBRES + WB_SKETCH_PITCHES + 4, /* padded to whole vectors */
    WB_SKETCH_DETAIL = WB_SKETCH_STEPS * WB_SKETCH_SOUND,
};

/* Levels are in decibels, and pitch classes are scaled to matter about as much. */
typedef struct {
    double start, end;
    bool silent;
    float detail[WB_SKETCH_DETAIL]; /* step by step: what is played */
    float sound[WB_SKETCH_SOUND];   /* over the bar: how it sounds */
} wb_sketch;

typedef WB_LIST(wb_sketch) wb_sketches;

/* One sketch for each bar, or for every two seconds if there are no bars. */
void wb_sketch_bars(const wb_features *features, const wb_analysis *analysis, wb_sketches *sketches);

/* The mean squared difference of `count` values, a multiple of 8. */
float wb_sketch_distance(const float *a, const float *b, size_t count);

#endif
