/* A level that a service has published, and its song. */
#ifndef WB_VIEWER_CONTENT_PUBLISHED_H
#define WB_VIEWER_CONTENT_PUBLISHED_H

#include "viewer/content/song.h"

/* Of the difficulty that the flags name, or else the URL's own. Returns NULL on failure. Otherwise
 * `*revision_url` is where its parts are, and the caller frees that. */
wb_level *wb_download_level(const char *url, const wb_request *flags, char **revision_url, wb_error *error);

/* Loads a new song from that revision's audio, and gives it the level's track id. */
bool wb_download_song(wb_song *song, const wb_level *level, const char *revision_url,
                      const wb_song_options *options, wb_error *error);

#endif
