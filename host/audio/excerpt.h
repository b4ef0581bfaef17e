/* A stretch of an Ogg Vorbis file as 16-bit WAV, to the sample. */
#ifndef WB_HOST_AUDIO_EXCERPT_H
#define WB_HOST_AUDIO_EXCERPT_H

#include "base/error.h"

/* It is shorter than `seconds` if the Ogg ends sooner. */
bool wb_write_excerpt(const char *ogg_path, long long from_second, int seconds, const char *wav_path,
                      wb_error *error);

#endif
