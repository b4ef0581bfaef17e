/* Any audio file as a stream of mono or stereo floats at WB_SAMPLE_RATE. The analysis, the served Ogg
 * and the viewer all read through this, so they agree to the sample. */
#ifndef WB_HOST_AUDIO_DECODE_AUDIO_H
#define WB_HOST_AUDIO_DECODE_AUDIO_H

#include <stdint.h>

#include "analyzer/analysis.h"
#include "analyzer/signal/downmix.h"
#include "base/error.h"
#include "base/memory.h"

#define WB_DEFAULT_MOST_BYTES (2LL << 30U)

/* Interleaved frames as the file holds them, at its own rate. */
typedef struct {
    const float *frames;
    size_t count;
    int channels;
    bool vorbis_order; /* of the channels, in place of WAV's */
    long rate;
    double start; /* seconds */
} wb_source_block;

typedef struct {
    int channels; /* 1 or 2 */
    int64_t most_bytes;
    double most_seconds;
    const char *name; /* what the user calls the file, if not its path */
    /* Sees each block before it is mixed and resampled. May be NULL. */
    void (*tap)(void *context, const wb_source_block *block);
    void *tap_context;
} wb_audio_options;

typedef struct wb_audio wb_audio;

wb_audio_options wb_audio_defaults(void);

/* Errors name the file. Returns NULL on failure. */
wb_audio *wb_audio_open(const char *path, const wb_audio_options *options, wb_error *error);
void wb_audio_close(wb_audio *audio);

/* Opens the file and looks past the longest time allowed, which is quick. Reading may yet meet a limit, as
 * in a later link of a chained file. */
bool wb_audio_check_limits(const char *path, const wb_audio_options *options, wb_error *error);

/* Reads `wanted` interleaved frames; `*count` is less only at the end. */
bool wb_audio_read(wb_audio *audio, float *frames, size_t wanted, size_t *count, wb_error *error);

/* From the tags, or else the file's name. */
const char *wb_audio_title(const wb_audio *audio);
/* From the tags, or else empty. */
const char *wb_audio_artist(const wb_audio *audio);
/* Once the end is reached: what else the file says of itself. */
const wb_tags *wb_audio_tags(const wb_audio *audio);
/* How much has been read, from 0 to 1. */
double wb_audio_progress(const wb_audio *audio);
/* Once the end is reached: adds whatever was wrong with the file. */
void wb_audio_warnings(const wb_audio *audio, wb_texts *warnings);

#endif
