/* Listening turns an audio file into features, on several threads. The result is the same for any number of
 * them, and the same as analyzer/feature_stream.h gives for the file's samples. */
#ifndef WB_HOST_AUDIO_LISTEN_H
#define WB_HOST_AUDIO_LISTEN_H

#include <stdatomic.h>

#include "analyzer/features.h"
#include "host/audio/decode/audio.h"

typedef struct {
    wb_audio_options audio;
    int threads;
    const wb_network *network; /* NULL for the built-in one */
    /* Called on the calling thread with the share that is done. May be NULL. */
    void (*progress)(void *context, double share);
    void *progress_context;
    const atomic_bool *is_cancelled; /* another thread sets it to stop the work; may be NULL */
} wb_listen_options;

wb_listen_options wb_listen_defaults(void);

/* The caller frees `features` on success. */
bool wb_listen(const char *path, const wb_listen_options *options, wb_features *features, wb_error *error);

#endif
