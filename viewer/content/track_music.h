/* A track and its level as a source of music for looks. It knows all that is to come. */
#ifndef WB_VIEWER_CONTENT_TRACK_MUSIC_H
#define WB_VIEWER_CONTENT_TRACK_MUSIC_H

#include "viewer/content/pace.h"
#include "viewer/content/song.h"

/* All five must outlive it. */
wb_music_source *wb_track_music_create(const wb_song *song, const wb_hearing *hearing,
                                       const wb_analysis *analysis, const wb_level *level,
                                       const wb_pace *pace, wb_audio_options audio);
/* Accepts NULL. */
void wb_track_music_destroy(wb_music_source *source);

#endif
