/* A track's samples for playing. A thread decodes ahead into a mapped temporary file, so that the audio
 * callback never waits on a decoder, any format can seek, and a long track needs little memory. */
#ifndef WB_VIEWER_SOUND_TAPE_H
#define WB_VIEWER_SOUND_TAPE_H

#include "host/audio/decode/audio.h"

typedef struct wb_tape wb_tape;

/* Returns NULL on failure. */
wb_tape *wb_tape_open(const char *path, wb_audio_options options, double seconds, wb_error *error);
void wb_tape_close(wb_tape *tape);

/* Stereo frames from `first`, with silence outside the track. False if they are not decoded yet. */
bool wb_tape_read(const wb_tape *tape, int64_t first, size_t count, float *frames);

#endif
