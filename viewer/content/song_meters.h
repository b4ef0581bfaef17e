/* A song's meters. They take seconds, so they are measured only when the spectrum view is first shown, and on
 * a thread of their own. Once they are made, call all of these from one thread. */
#ifndef WB_VIEWER_CONTENT_SONG_METERS_H
#define WB_VIEWER_CONTENT_SONG_METERS_H

#include "analyzer/mix/meters.h"
#include "host/audio/decode/audio.h"

typedef struct wb_song_meters wb_song_meters;

/* The path and the name in the options must outlive them. */
wb_song_meters *wb_song_meters_create(const char *path, const wb_audio_options *options);
/* Stops any measuring. Accepts NULL. */
void wb_song_meters_destroy(wb_song_meters *meters);

/* Each does nothing the second time. Finishing starts them too. */
void wb_song_meters_start(wb_song_meters *meters);
void wb_song_meters_finish(wb_song_meters *meters);

/* NULL until they have been measured, or if that failed. */
const wb_meters *wb_song_meters_reading(const wb_song_meters *meters);
/* Why it failed, or NULL. */
const char *wb_song_meters_problem(const wb_song_meters *meters);

#endif
