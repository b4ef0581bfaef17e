/* Whether games can be given an upload as it is, in place of an Ogg that is encoded from it. */
#ifndef WB_HOST_AUDIO_PLAYABLE_H
#define WB_HOST_AUDIO_PLAYABLE_H

#include <stdint.h>

/* How many bytes at the file's start are an Ogg like those that we encode, which every decoder plays as it
 * was analysed; or 0. That is one whole stream of stereo Vorbis at WB_SAMPLE_RATE. Only bytes that are no
 * audio, such as a tag, may follow it. */
int64_t wb_playable_ogg_length(const char *path);

#endif
