/* What is being shown: a song, and a level made for it. A reload makes a new stage that shares the song. */
#ifndef WB_VIEWER_CONTENT_STAGE_H
#define WB_VIEWER_CONTENT_STAGE_H

#include "host/pipeline/pipeline.h"
#include "viewer/sound/tape.h"

typedef struct {
    char *source; /* a path or a URL */
    char *path;   /* of the audio */
    wb_loaded_track heard;
    wb_tape *tape;
    int ceiling;                   /* the spectrum's loudest level */
    float tops[WB_SPECTRUM_BANDS]; /* what counts as loud in each band */
} wb_song;

typedef struct {
    wb_song *song;
    wb_music music;
    wb_level *level;
    double speed;     /* of a typical object, in depths a second */
    double liveliest; /* a time for the title screen */
} wb_stage;

typedef struct {
    wb_request request;
    const char *source, *level_file; /* the second may be NULL */
    bool with_sound;
    wb_song *song; /* to reuse, or NULL */
} wb_stage_order;

/* Returns NULL on failure. Either way `files` gets the names whose change should cause a reload. */
wb_stage *wb_stage_load(const wb_stage_order *order, wb_texts *files, wb_error *error);
/* Frees its song too, unless that is `kept`. */
void wb_stage_free(wb_stage *stage, const wb_song *kept);

#endif
