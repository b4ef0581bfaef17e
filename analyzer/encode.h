/* The audio that games play: Ogg Vorbis made from the very samples that were analysed. */
#ifndef WB_ANALYZER_ENCODE_H
#define WB_ANALYZER_ENCODE_H

#include "analyzer/listen.h"

/* Uses the options' limits and progress. */
bool wb_encode_ogg(const char *source, const wb_listen_options *options, const char *target, wb_error *error);

#endif
