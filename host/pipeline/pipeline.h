/* Tracks, designs and levels from files. The command line, the server and the viewer share one sequence:
 *
 *     wb_load_design and wb_load_track, then wb_prepare_music, then wb_make_level */
#ifndef WB_HOST_PIPELINE_PIPELINE_H
#define WB_HOST_PIPELINE_PIPELINE_H

#include "host/audio/listen.h"
#include "pipeline/music.h"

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

/* By its first bytes: a brace and a quote. A pipe is not looked into, since that would use them up. */
bool wb_starts_as_json(const char *path);

/* The caller frees `track` on success. `path` must outlive it. */
bool wb_load_track(const char *path, const wb_request *request, wb_loaded_track *track, wb_error *error);

/* The caller frees `design` whether or not this succeeds. */
bool wb_load_design(const wb_request *request, wb_design *design, wb_error *error);

/* Reads a JSON file of up to the size that a level may have. Errors name the file. */
json_t *wb_read_json_file(const char *path, wb_error *error);
/* Replaces the file atomically, with an object that is laid out for people to read. */
bool wb_write_json_file(const char *path, const json_t *object, wb_error *error);
wb_level *wb_read_level_file(const char *path, wb_error *error);

#endif
