/* A video's sound, as a temporary file of raw stereo floats at WB_SAMPLE_RATE. ffmpeg gets the very samples
 * that the picture was timed by, so no other decoder can shift them. */
#ifndef WB_VIEWER_EXPORT_SOUNDTRACK_H
#define WB_VIEWER_EXPORT_SOUNDTRACK_H

#include "host/audio/decode/audio.h"

typedef struct {
    const char *audio_path;
    wb_audio_options options;
    double start, seconds;
    double lap_seconds; /* of a track that plays round and round, or 0 */
    bool is_seamless;   /* its end fades into what came before its start */
} wb_soundtrack;

/* Returns the file's path, or NULL on failure. The caller removes the file and frees the path. */
char *wb_write_soundtrack(const wb_soundtrack *soundtrack, wb_error *error);

#endif
