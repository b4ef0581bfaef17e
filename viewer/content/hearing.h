/* A hearing is what the analyzer kept of a track's audio, with the levels by which its spectrum is scaled for
 * drawing. It is the slow part of loading a song, so the player's viewer caches it. It never changes, and any
 * thread may read it. */
#ifndef WB_VIEWER_CONTENT_HEARING_H
#define WB_VIEWER_CONTENT_HEARING_H

#include "host/audio/feature_cache.h"
#include "host/pipeline/pipeline.h"
#include "viewer/content/cache.h"

typedef struct {
    wb_loaded_track track;
    wb_feature_cache cache;               /* if it is mapped, the track's lists are in it */
    uint64_t file_stamp;                  /* of the audio file, before it was heard */
    float loud_levels[WB_SPECTRUM_BANDS]; /* the level that counts as loud in each band */
} wb_hearing;

/* Stands in while a track is being heard. Its spectrum is empty, and draws as silence. */
extern const wb_hearing wb_no_hearing;

/* Listens to the file. Returns NULL on failure. The name in the options must outlive the result. */
wb_hearing *wb_hear(const char *path, const wb_listen_options *options, wb_error *error);
/* Accepts NULL. */
void wb_hearing_destroy(wb_hearing *hearing);

/* Caches it, unless its file has changed since the listening began. */
void wb_keep_hearing(const wb_hearing *hearing, const char *path, wb_cache_priority priority);
/* The cached hearing of the file that has this hash, or NULL. A copy of a file with no tags has another name
 * and so another title, which is why the caller gives that. */
wb_hearing *wb_recall_hearing(const char *id, const char *title, const wb_listen_options *options);

#endif
