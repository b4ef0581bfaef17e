/* A summary of each beat of a mix, by which the same music is recognised in another mix. */
#ifndef WB_GENERATOR_EDIT_FINGERPRINT_H
#define WB_GENERATOR_EDIT_FINGERPRINT_H

#include "analyzer/analysis.h"
#include "level/grid.h"

enum {
    WB_CHROMA_SIZE = 12,                     /* the pitch classes */
    WB_RHYTHM_SLOTS = 4,                     /* in a beat, so a slot is a sixteenth note */
    WB_RHYTHM_SLOT_SIZE = WB_DRUM_KINDS + 1, /* each drum, and then onsets of any kind */
    WB_RHYTHM_SIZE = WB_RHYTHM_SLOTS * WB_RHYTHM_SLOT_SIZE,
};

/* Both vectors are scaled to a length of about 1, so that a louder mix gives the same ones. */
typedef struct {
    double chroma[WB_CHROMA_SIZE]; /* the strength of the tones of each pitch class */
    double rhythm[WB_RHYTHM_SIZE]; /* the strength of the onsets in each slot */
    double intensity;
} wb_beat_fingerprint;

typedef struct {
    wb_beat_fingerprint *beats;
    long first_beat; /* the grid's beat that item 0 describes */
    long count;
} wb_mix_fingerprint;

/* It starts a bar before the track and ends after it. The caller frees its beats. */
wb_mix_fingerprint wb_fingerprint_mix(const wb_analysis *analysis, const wb_grid *grid);

/* Compares two runs of `count` beats: 1 for the same, and about 0 for the unrelated. Two silences are the
 * same. */
double wb_fingerprint_similarity(const wb_beat_fingerprint *a, const wb_beat_fingerprint *b, long count);

#endif
