/* Starts ffmpeg on a file that may be hostile, so that it can open nothing else. */
#ifndef WB_HOST_AUDIO_DECODE_FFMPEG_PROCESS_H
#define WB_HOST_AUDIO_DECODE_FFMPEG_PROCESS_H

#include "host/system/process.h"

enum { WB_MOST_FFMPEG_OPTIONS = 16 };

/* What to ask of ffmpeg. Each list ends with NULL. */
typedef struct {
    const char *input_options[WB_MOST_FFMPEG_OPTIONS + 1];
    const char *output_options[WB_MOST_FFMPEG_OPTIONS + 1];
} wb_ffmpeg_request;

/* The streams' input is the file, and the result goes to their output. Fails as wb_spawn_process does. */
bool wb_spawn_ffmpeg(const char *demuxer, const wb_ffmpeg_request *request, wb_streams streams, pid_t *child,
                     wb_error *error);

#endif
