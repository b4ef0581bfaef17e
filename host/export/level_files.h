/* Getting the files that a game needs of a level: its audio from a track, or its parts from a server. */
#ifndef WB_HOST_EXPORT_LEVEL_FILES_H
#define WB_HOST_EXPORT_LEVEL_FILES_H

#include "host/pipeline/pipeline.h"

/* Ogg Vorbis that lines up with what was analysed: the track itself if it is that already. `path` must be
 * new. */
bool wb_write_level_audio(const char *track, const wb_request *request, const char *path, wb_error *error);

/* Every difficulty, or the one that the request names. The first answer names the revision that the rest come
 * from, whatever is published meanwhile. Returns that revision's URL, or NULL. The caller frees it, and
 * always the timelines. */
char *wb_fetch_timelines(const char *url, const wb_request *request, wb_buffer timelines[WB_DIFFICULTIES],
                         wb_error *error);

/* A revision's "audio" or "spectrum". */
bool wb_fetch_part_to_file(const char *revision_url, const char *part, const char *path, wb_error *error);

static inline bool wb_wants_difficulty(const wb_request *request, int difficulty) {
    return request->difficulty == WB_NOT_GIVEN || request->difficulty == difficulty;
}

#endif
