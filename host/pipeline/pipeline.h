/* Files in, level out: the one sequence of calls that the command line, the server and the viewer share.
 *
 *     wb_load_design and wb_load_track, then wb_prepare_music, then wb_make_level */
#ifndef WB_HOST_PIPELINE_PIPELINE_H
#define WB_HOST_PIPELINE_PIPELINE_H

#include "generator/generate.h"
#include "host/audio/listen.h"

/* What the flags say. They override the recipe. */
typedef struct {
    wb_corrections corrections;
    double peaks_per_second; /* 0 if it is not given */
    /* Each of these may be NULL. */
    const char *eq;
    const char *recipe;
    const char *midi;
    const char *script;
    int difficulty; /* or WB_NOT_GIVEN */
    long long seed; /* the same */
    wb_listen_options listening;
} wb_request;

wb_request wb_request_defaults(void);

/* The features of a track that has been listened to, or a saved analysis. */
typedef struct {
    wb_features features;
    json_t *saved;    /* NULL if there are features */
    wb_buffer packed; /* in place of both, a saved analysis as host/pipeline/packed.h has it */
    const char *path;
} wb_loaded_track;

/* The caller frees `track` on success. `path` must outlive it. */
bool wb_load_track(const char *path, const wb_request *request, wb_loaded_track *track, wb_error *error);
void wb_loaded_track_free(wb_loaded_track *track);

/* All that a designer has said: the recipe with the flags laid over it, and the files that they name. */
typedef struct {
    json_t *recipe; /* flattened */
    wb_recipe_inputs inputs;
    wb_buffer midi;
    wb_buffer script;
    wb_texts files; /* every file that it was read from, even after a failure */
    int threads;
    wb_refusal *refusal; /* as generator/generate.h has it */
} wb_design;

/* The caller frees `design` whether or not this succeeds. */
bool wb_load_design(const wb_request *request, wb_design *design, wb_error *error);
void wb_design_free(wb_design *design);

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

/* Reads a JSON file of up to the size that a level may have. Errors name the file. */
json_t *wb_read_json_file(const char *path, wb_error *error);
wb_level *wb_read_level_file(const char *path, wb_error *error);

#endif
