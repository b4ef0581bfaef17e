/* A track and a design become music, which is what the generator hears, and the music becomes levels. */
#ifndef WB_PIPELINE_MUSIC_H
#define WB_PIPELINE_MUSIC_H

#include "analyzer/features.h"
#include "pipeline/design.h"

/* The features of a track that has been listened to, or a saved analysis. */
typedef struct {
    wb_features features;
    json_t *saved;    /* NULL if there are features */
    wb_buffer packed; /* in place of both, a saved analysis as pipeline/packed.h has it */
    const char *path; /* for messages; may be NULL */
} wb_loaded_track;

void wb_loaded_track_free(wb_loaded_track *track);

/* What became of a MIDI file's tempo map. */
typedef enum {
    WB_MIDI_GIVES_GRID,
    WB_MIDI_YIELDS_TO_CORRECTIONS, /* the designer has corrected the grid */
    WB_MIDI_IGNORES_ITS_MAP,       /* its notes were not played to it */
    WB_MIDI_DOES_NOT_MATCH,        /* the audio */
} wb_midi_use;

/* A track's analysis with a design's corrections, and its MIDI aligned to that. */
typedef struct {
    wb_analysis analysis;
    wb_midi midi;
    wb_midi_use midi_use;
    wb_texts warnings;
} wb_music;

/* The caller frees `music` on success. */
bool wb_prepare_music(const wb_loaded_track *track, const wb_design *design, wb_music *music,
                      wb_error *error);
void wb_music_free(wb_music *music);

/* Returns NULL on failure. The caller frees the level. */
wb_level *wb_make_level(const wb_music *music, const wb_design *design, int difficulty, wb_error *error);

#endif
