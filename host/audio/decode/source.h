/* What every decoder offers: blocks of interleaved floats at the file's own rate. */
#ifndef WB_HOST_AUDIO_DECODE_SOURCE_H
#define WB_HOST_AUDIO_DECODE_SOURCE_H

#include "host/audio/decode/sniff.h"

enum { WB_MOST_CHANNELS = 8, WB_SOURCE_BLOCK = 4096, WB_TITLE_SIZE = 256 };

typedef struct wb_source {
    /* Fills up to WB_SOURCE_BLOCK frames and returns how many; 0 at the end. `rate` and `channels` then
     * describe that block. If there are too many channels it sets them and writes nothing. */
    size_t (*read)(struct wb_source *source, float *frames);
    void (*close)(struct wb_source *source);
    /* Whether there is certainly sound after this time, found without decoding up to it. Only closing may
     * follow. */
    bool (*outlasts)(struct wb_source *source, double seconds);
    long rate;
    int channels;
    bool vorbis_order; /* the centre is channel 1, not 2 */
    bool cut_short;    /* known once the end is reached */
    bool damaged;      /* some of it could not be decoded */
    double progress;   /* 0 to 1 */
    char title[WB_TITLE_SIZE];
} wb_source;

/* Each returns NULL on failure. The descriptor in the form must outlive the source. */
wb_source *wb_open_sndfile(const wb_form *form, wb_error *error);
wb_source *wb_open_vorbis(const wb_form *form, wb_error *error);
wb_source *wb_open_mp3(const wb_form *form, wb_error *error);
wb_source *wb_open_ffmpeg(const wb_form *form, wb_error *error);

#endif
