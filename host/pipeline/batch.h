/* Many tracks at once, in parallel. One that fails is reported, and the rest carry on. */
#ifndef WB_HOST_PIPELINE_BATCH_H
#define WB_HOST_PIPELINE_BATCH_H

#include "host/pipeline/pipeline.h"

typedef struct {
    char *source;
    char *name;      /* of its results: its path within the folder that was given, without the extension */
    char *file_name; /* that path, if a bundle has given it another name; or NULL */
    wb_texts warnings;
} wb_batch_item;

typedef struct {
    wb_request request;
    const char *folder; /* for the results */
    WB_LIST(wb_batch_item) items;
    void *context; /* the work's own */
} wb_batch;

/* By its name. A file that is given is always tried; in a folder this passes over covers and notes. */
bool wb_looks_like_audio(const char *name);
/* Whether an export wrote it, so that it is no track of the user's. */
bool wb_is_bundled_audio(const char *path);
/* song.recipe.json or song.mp3.recipe.json, or NULL. The caller frees it. */
char *wb_recipe_beside(const char *track);

/* Takes the name. */
void wb_batch_add(wb_batch *batch, const char *source, char *name);
/* A file, or each audio file in and under a folder. */
void wb_batch_add_path(wb_batch *batch, const char *path);
void wb_batch_free(wb_batch *batch);

typedef bool wb_batch_work(const wb_batch *batch, wb_batch_item *item, wb_error *error);

/* Prints a line for each item as it ends. Fails if any did. */
bool wb_batch_run(wb_batch *batch, wb_batch_work *work, wb_error *error);

typedef struct {
    wb_loaded_track track;
    wb_buffer timelines[WB_DIFFICULTIES]; /* if the request names a difficulty, the others are empty */
} wb_composed;

/* By the recipe beside the track if there is one, and else by the request's. Always free `composed`. */
bool wb_compose_item(const wb_batch *batch, wb_batch_item *item, wb_composed *composed, wb_error *error);
void wb_composed_free(wb_composed *composed);

#endif
