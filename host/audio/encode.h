/* The audio that games play: Ogg Vorbis made from the very samples that were analysed. */
#ifndef WB_HOST_AUDIO_ENCODE_H
#define WB_HOST_AUDIO_ENCODE_H

#include "host/audio/listen.h"

/* Uses the options' limits and progress. */
bool wb_encode_ogg(const char *source, const wb_listen_options *options, const char *target, wb_error *error);

#endif
