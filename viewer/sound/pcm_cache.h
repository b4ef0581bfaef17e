/* A track's decoded samples, for playing. A thread decodes ahead into a mapped temporary file, so that the
 * audio callback never waits on a decoder, any format can seek, and a long track needs little memory. */
#ifndef WB_VIEWER_SOUND_PCM_CACHE_H
#define WB_VIEWER_SOUND_PCM_CACHE_H

#include "host/audio/decode/audio.h"

typedef struct wb_pcm_cache wb_pcm_cache;

/* Starts decoding a track that lasts `seconds`. Returns NULL on failure. */
wb_pcm_cache *wb_pcm_cache_open(const char *path, wb_audio_options options, double seconds, wb_error *error);
/* The same for audio that has just been opened in stereo. It takes that, even if it fails. */
wb_pcm_cache *wb_pcm_cache_start(wb_audio *audio, double seconds, wb_error *error);
/* Accepts NULL. */
void wb_pcm_cache_close(wb_pcm_cache *cache);

/* Copies `count` stereo frames from `first` on, with silence outside the track. Returns false if they are
 * not decoded yet. Any thread may call it. */
bool wb_pcm_cache_read(const wb_pcm_cache *cache, int64_t first, size_t count, float *frames);
/* The same, mixed to mono, for a picture: it waits until they are decoded. Never call it from the audio
 * callback. */
void wb_pcm_cache_read_mono(const wb_pcm_cache *cache, int64_t first, size_t count, float *samples);

#endif
