/* A track as the viewer holds it: its file, its samples for playing, and what was heard in it. It is slow to
 * load, so reloads keep it while its file is unchanged. Once loaded it never changes but for its meters and
 * its hearing, and any thread may read the rest. */
#ifndef WB_VIEWER_CONTENT_SONG_H
#define WB_VIEWER_CONTENT_SONG_H

#include "base/hash.h"
#include "level/warpbeat-level.h"
#include "viewer/content/hearing.h"
#include "viewer/content/song_meters.h"
#include "viewer/music/source.h"
#include "viewer/sound/pcm_cache.h"

typedef struct {
    char *source;          /* a path or a URL */
    char *path;            /* of the audio; for a URL, a temporary file that goes with the song */
    char id[WB_HASH_SIZE]; /* the track's, as its levels have it */
    double duration;
    wb_pcm_cache *samples; /* NULL if it is not to be played */
    wb_song_meters *meters;
    wb_image cover; /* its pixels are NULL if there is none */
    /* NULL until it has been heard. It is the loading thread's: a picture reads its content's. */
    wb_hearing *hearing;
} wb_song;

typedef struct {
    wb_listen_options listening;
    const char *cover_path; /* NULL for the cover in its tags */
    bool is_played;         /* so it needs its samples, and uses the cache */
    /* A level that is ready to play, or NULL. A song that it was made for is not heard at once. */
    const wb_level_info *waiting_level;
} wb_song_options;

/* A song with nothing loaded. For a URL, `path` is a pattern for mkstemp, and the caller downloads to it and
 * sets the id. */
wb_song *wb_song_create(const char *source);
bool wb_song_load(wb_song *song, const wb_song_options *options, wb_error *error);
/* Gives it its hearing, if loading has not. */
bool wb_song_hear(wb_song *song, const wb_song_options *options, wb_error *error);
void wb_song_destroy(wb_song *song);

#endif
