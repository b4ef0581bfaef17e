/* Tells a file's form from its content. Its name plays no part. */
#ifndef WB_HOST_AUDIO_DECODE_SNIFF_H
#define WB_HOST_AUDIO_DECODE_SNIFF_H

#include "base/error.h"
#include "host/audio/decode/window.h"

typedef enum { WB_DECODER_SNDFILE, WB_DECODER_VORBIS, WB_DECODER_MP3, WB_DECODER_FFMPEG } wb_decoder;

typedef struct {
    const char *name;    /* for people */
    const char *demuxer; /* the only one that ffmpeg may use on it */
    wb_decoder decoder;
    wb_window window;
    bool is_ogg;
    bool cut_short; /* the container promises more than the file holds */
} wb_form;

/* `file` spans the whole file. Fails for what is not audio. */
bool wb_sniff(wb_window file, wb_form *form, wb_error *error);

/* The length of the first link of a chained Ogg, or of the whole window. */
int64_t wb_ogg_link_length(const wb_window *window);

#endif
