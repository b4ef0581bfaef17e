/* A track as the viewer holds it: its features, its samples for playing, and the levels by which its
 * spectrum is scaled for drawing. It is slow to load, so reloads keep it while its file is unchanged. Once
 * loaded it never changes but for its meters, and any thread may read the rest. */
#ifndef WB_VIEWER_CONTENT_SONG_H
#define WB_VIEWER_CONTENT_SONG_H

#include "host/pipeline/pipeline.h"
#include "viewer/content/song_meters.h"
#include "viewer/music/source.h"
#include "viewer/sound/pcm_cache.h"

typedef struct {
    char *source; /* a path or a URL */
    char *path;   /* of the audio; for a URL, a temporary file that goes with the song */
    wb_loaded_track track;
    wb_pcm_cache *samples; /* NULL if no sound was asked for */
    wb_song_meters *meters;
    wb_image cover;                       /* its pixels are NULL if there is none */
    int ceiling;                          /* the level at the top of the spectrum's scale */
    float loud_levels[WB_SPECTRUM_BANDS]; /* the level that counts as loud in each band */
} wb_song;

/* A song with nothing loaded. For a URL, `path` is a pattern for mkstemp, and the caller downloads to it. */
wb_song *wb_song_create(const char *source);
/* Listens to the audio at the song's path. `cover_path` is NULL for the cover in its tags. */
bool wb_song_load(wb_song *song, const wb_request *flags, const char *cover_path, bool with_sound,
                  wb_error *error);
void wb_song_destroy(wb_song *song);

static inline const wb_spectrum *wb_song_spectrum(const wb_song *song) {
    return &song->track.features.spectrum;
}

#endif
