/* Tells a file's container, such as WAV or Ogg, from its content. Its name plays no part. */
#ifndef WB_HOST_AUDIO_DECODE_CONTAINER_H
#define WB_HOST_AUDIO_DECODE_CONTAINER_H

#include "base/error.h"
#include "host/audio/decode/file_slice.h"

typedef enum {
    WB_DECODER_SNDFILE,
    WB_DECODER_FLAC,
    WB_DECODER_VORBIS,
    WB_DECODER_MP3,
    WB_DECODER_FFMPEG,
} wb_decoder_kind;

typedef struct {
    const char *name;    /* for people */
    const char *demuxer; /* the only one that ffmpeg may use on it */
    wb_decoder_kind decoder;
    wb_file_slice slice; /* what that decoder should read */
    bool is_ogg;
    bool cut_short; /* the container promises more than the file holds */
} wb_container;

/* `file` spans the whole file. Fails for what is not audio. */
bool wb_identify_container(wb_file_slice file, wb_container *container, wb_error *error);

#endif
