/* What every decoder offers: blocks of interleaved floats at the file's own rate. A frame is one sample of
 * each channel. Each decoder's own struct starts with a wb_decoder. */
#ifndef WB_HOST_AUDIO_DECODE_DECODER_H
#define WB_HOST_AUDIO_DECODE_DECODER_H

#include "analyzer/signal/downmix.h"
#include "host/audio/decode/container.h"
#include "host/audio/decode/tags/tags.h"

enum { WB_DECODER_BLOCK_FRAMES = WB_DOWNMIX_BLOCK_FRAMES };

typedef struct wb_decoder {
    /* Fills up to WB_DECODER_BLOCK_FRAMES frames and returns how many; 0 at the end. `rate` and `channels`
     * then describe that block. If there are too many channels it sets them and writes nothing. */
    size_t (*read)(struct wb_decoder *decoder, float *frames);
    /* Whether there is certainly sound after this time, found without decoding up to it. Only closing may
     * follow. */
    bool (*has_sound_after)(struct wb_decoder *decoder, double seconds);
    /* Frees the decoder too. */
    void (*close)(struct wb_decoder *decoder);
    long rate;
    int channels;
    bool vorbis_order; /* the centre is channel 1, not 2 */
    bool cut_short;    /* known once the end is reached */
    bool damaged;      /* some of it could not be decoded */
    double progress;   /* 0 to 1 */
    wb_file_tags tags;
} wb_decoder;

/* Each returns NULL on failure. The descriptor in the container must outlive the decoder. */
wb_decoder *wb_open_sndfile(const wb_container *container, wb_error *error);
wb_decoder *wb_open_flac(const wb_container *container, wb_error *error);
wb_decoder *wb_open_vorbis(const wb_container *container, wb_error *error);
wb_decoder *wb_open_mp3(const wb_container *container, wb_error *error);
wb_decoder *wb_open_ffmpeg(const wb_container *container, wb_error *error);

#endif
